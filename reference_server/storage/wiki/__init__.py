"""The wiki's index in SQLite, and the reading of its Git history that feeds it."""
