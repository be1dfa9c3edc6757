"""Looking up a list: the column check, the counts, and settling the possible matches."""
