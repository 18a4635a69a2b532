"""Outcomes, the verdict, and the forms that they are shown in."""
