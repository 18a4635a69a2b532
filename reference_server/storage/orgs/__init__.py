"""Organizations, their members and their teams."""
