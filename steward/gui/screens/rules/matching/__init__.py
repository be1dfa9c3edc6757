"""The tabs for how duplicates are found."""
