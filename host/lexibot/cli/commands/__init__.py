"""One module per command. `lexibot --help` imports them all, so they import little."""
