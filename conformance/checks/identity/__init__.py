"""Accounts, the tokens that identify them, and what a backend says about itself."""
