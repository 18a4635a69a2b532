"""What a backend should do, as pure values and functions."""
