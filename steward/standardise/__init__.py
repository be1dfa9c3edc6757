"""Cleaning values by a team's lasting rules: replacements and standards. It also suggests spellings to join."""
