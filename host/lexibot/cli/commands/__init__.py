"""One module a command. `lexibot --help` imports them all, so they import little."""
