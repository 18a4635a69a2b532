"""Servers broken on purpose, to show that every MUST can fail.

Each module here has `FAULTS`, which maps "ID: what is wrong" to the rules that make it so.
`gh.py` has `GH_FAULTS` instead, which tests/interop runs, because they need gh.
"""
