"""Generated sequences of changes, judged against the pure models of `conformance.model`."""
