"""Doing again what a check did: as a shell script, or as an example on the reference server."""
