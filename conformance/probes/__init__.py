"""One module per optional capability, each with `present(world) -> bool`."""
