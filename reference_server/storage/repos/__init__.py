"""Repositories, and who has access to them."""
