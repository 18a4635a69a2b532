"""Servers broken on purpose, to show that every MUST can fail.

Each module here has `FAULTS`, which maps "ID: what is wrong" to the rules that make it so.
"""
