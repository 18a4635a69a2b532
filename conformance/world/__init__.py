"""Accounts, organizations and clean-up: everything that a check borrows from a run."""
