"""One package for each screen. None imports another: they reach each other through `Routes`."""
