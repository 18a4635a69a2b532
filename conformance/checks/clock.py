"""Waits that timestamps of whole seconds force. They rely on no clock being set right."""

import time


def next_second() -> None:
    """Afterwards, a write gets a later timestamp than every write so far."""
    time.sleep(1.05)
