"""Users, their tokens and their devices."""
