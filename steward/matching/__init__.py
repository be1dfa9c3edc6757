"""Finding the pairs of records that may be one entity, and the evidence for each."""
