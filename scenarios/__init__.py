"""Multi-agent stories, judged as the area `scenarios`."""
