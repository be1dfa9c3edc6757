"""What a cell means: how each type of value is recognised and cleaned."""
