"""The public import of clawmem-conformance."""
