"""What a radio adds to the protocol. A wired board does not get this package."""
