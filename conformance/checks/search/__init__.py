"""Search, on which recall and deduplication depend."""
