"""The page that sends changes straight to a connected CRM."""
