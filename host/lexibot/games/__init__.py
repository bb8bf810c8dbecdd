"""The games as the host sees them: a file each, and the experiment that names a run."""
