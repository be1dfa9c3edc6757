"""Connecting a CRM or a database, and what the Sources screen offers for one that is connected."""
