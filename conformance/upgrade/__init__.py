"""`plant` and `verify`: whether a backend keeps its data through an upgrade or a restore."""
