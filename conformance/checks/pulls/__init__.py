"""Pull requests: changes to memory that are proposed, reviewed and merged."""
