"""Small widgets and helpers that the screens share."""
