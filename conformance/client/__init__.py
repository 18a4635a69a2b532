"""Talking to a backend, with a record of what was said. Imports neither pytest nor locust."""
