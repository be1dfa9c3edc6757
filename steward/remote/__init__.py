"""Other systems, reached over the network."""
