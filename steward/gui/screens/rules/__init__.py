"""Forms for the rules: matching, survivorship, merge policies and refreshing."""
