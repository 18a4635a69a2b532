"""What surrounds an issue: presence, typing, read state and pinned comments."""
