"""Rules for `lexicon`: subclasses of `Player`."""
