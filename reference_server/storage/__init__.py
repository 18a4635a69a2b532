"""SQLite and Git: the only layer that knows SQL or dulwich."""
