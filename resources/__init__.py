"""Data files: kinds, header aliases, word lists, icons and the style sheet."""
