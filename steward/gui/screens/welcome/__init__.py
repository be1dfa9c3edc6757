"""The first screen, before a workspace is open."""
