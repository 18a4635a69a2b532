"""Signing a device in."""
