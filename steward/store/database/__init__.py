"""The SQLite file itself: opening it, running SQL, its schema and its settings. The store's tables use this."""
