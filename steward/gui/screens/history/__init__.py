"""Every action, with undo and redo."""
