"""Who may be written to. `check.ConsentCheck` gives the only verdict."""
