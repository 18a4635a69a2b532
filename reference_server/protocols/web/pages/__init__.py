"""A module here adds routes to the blueprint in `routes`, and is found by itself."""
