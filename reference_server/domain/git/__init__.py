"""Git's objects, names and patches as plain values."""
