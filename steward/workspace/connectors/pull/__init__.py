"""Reading a CRM's records into sources, and keeping them up to date."""
