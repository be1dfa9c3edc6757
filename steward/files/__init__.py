"""Reading tables, recognising their columns, and writing exports."""
