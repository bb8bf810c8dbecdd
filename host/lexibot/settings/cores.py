"""How many cores to use."""

import os

from lexibot.settings.declarations import checked_count

MAX_JOBS = 1024


def checked_jobs(jobs: int | None) -> int:
    """Check a number of cores to use. None stands for every core that this process may use."""
    if jobs is None:
        return (
            len(os.sched_getaffinity(0))
            if hasattr(os, "sched_getaffinity")
            else os.cpu_count() or 1
        )
    return checked_count("jobs", jobs, MAX_JOBS)
