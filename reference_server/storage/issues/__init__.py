"""Issues, and all that hangs from them."""
