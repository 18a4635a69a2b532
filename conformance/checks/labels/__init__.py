"""Labels, which give memories their type, kind and topics."""
