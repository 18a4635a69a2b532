"""Requests generated from the OpenAPI document, and the replies judged by it."""
