"""The few choices that the Rules screen starts with."""
