"""One module for each suite. `__main__.SUITES` lists them."""
