"""Mechanical mutants of the reference server, judged by the black-box suite alone.

Run as `tox -e mutation`. docs/proof.md gives the method.
"""
