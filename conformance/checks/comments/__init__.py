"""Comments, which hold the turns of a conversation and the progress of a task."""
