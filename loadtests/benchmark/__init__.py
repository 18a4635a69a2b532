"""The reference server's speed: beside other people's servers, and as its data grows."""
