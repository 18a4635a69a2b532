"""Presence and read state."""
