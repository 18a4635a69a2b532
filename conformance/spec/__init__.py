"""The specification as data: requirements and their sources."""
