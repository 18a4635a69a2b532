"""Locust workloads and their budgets."""
