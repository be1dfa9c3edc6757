"""Looking up an outside file: who in it is known, possible or new. Nothing is stored."""
