"""Recognising what a table's columns hold, and which kind of thing its rows are."""
