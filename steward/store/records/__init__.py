"""The tables of the facts: sources, imports, records and their earlier versions."""
