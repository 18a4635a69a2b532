"""Long-form memory: pages, their history, links and labels, through REST and Git."""
