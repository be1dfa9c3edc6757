"""The desktop window. It holds no logic of its own: everything goes through `steward.workspace`."""
