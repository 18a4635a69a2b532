"""What only the inspector needs."""
