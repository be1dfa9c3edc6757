"""Forms for the matching rules."""
