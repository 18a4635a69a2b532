"""Rules of access that are no cell of the model's trials (`conformance.model.access`)."""
