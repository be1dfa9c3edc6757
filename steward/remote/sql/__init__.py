"""Reading from a SQL database and writing back to one. Only this package imports SQLAlchemy, and only when used."""
