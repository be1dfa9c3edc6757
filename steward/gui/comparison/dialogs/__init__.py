"""The dialogs that open from a comparison."""
