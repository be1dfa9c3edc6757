"""The table itself: its cells, headings, menus and edits."""
