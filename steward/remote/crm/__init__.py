"""Reading from and writing to a CRM over its API: one adapter for each, behind `client.CrmClient`."""
