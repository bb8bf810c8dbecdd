"""The run log: one SQLite file a run."""
