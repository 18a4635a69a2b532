"""Issues, which hold memories and conversations."""
