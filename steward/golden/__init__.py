"""Golden records: which value of each field survives, and why."""
