"""Emulators, checks and benchmarks for working on Lexibot; not part of the wheel."""
