"""Pull requests, their reviews and their merges."""
