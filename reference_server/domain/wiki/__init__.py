"""The wiki as plain values and pure functions."""
