"""The types that the engines, the store and the workspace share. No SQL."""
