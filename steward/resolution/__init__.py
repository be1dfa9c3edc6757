"""From pairs and decisions to entities and the review queue."""
