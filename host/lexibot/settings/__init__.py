"""The declarations from which options, help, checks and experiment files are made."""
