"""Writing files, and applying answered review sheets."""
