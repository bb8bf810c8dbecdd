"""Reserves the name of a new log, or of another result that goes under runs/."""

import glob
import itertools
import time
from contextlib import suppress
from pathlib import Path

from lexibot.errors import BadInput
from lexibot.games.experiment import Experiment
from lexibot.util.database import side_files
from lexibot.util.lock import Lock, Taken

_SIDE_ENDINGS = ("-wal", "-shm", "-journal", "-lock")
_OTHER_FORMATS = ".csv .tsv .txt .xlsx .parquet .json .toml .html .htm .pdf .png .svg .py .edges"


def reserve_default(experiment: Experiment, suffix: str = ".sqlite") -> Lock:
    """Lock a name that no file has, and that no other process has chosen."""
    settings = experiment.settings
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{settings.game}-seed{settings.seed}"
    for number in itertools.count(1):
        path = Path("runs", f"{stem}{f'-{number}' * (number > 1)}{suffix}")
        if not any(path.parent.glob(f"{glob.escape(path.name)}*")):
            with suppress(Taken):
                lock = Lock(path)
                if not path.exists():
                    break
                lock.close()
    return lock


def reserve_log(path: Path) -> Lock:
    """Lock the name that a user gave to a new log."""
    if path.name.endswith(_SIDE_ENDINGS) or path.resolve().name.endswith(_SIDE_ENDINGS):
        raise BadInput(f"{path} is named like a file that goes beside a log; choose another --log")
    if path.suffix.lower() in _OTHER_FORMATS.split():
        raise BadInput(f"a log is SQLite, not {path.suffix}; name a .sqlite file with --log")
    side_files(path)
    lock = Lock(path)
    if path.exists():
        lock.close()
        raise BadInput(f"{path} exists, and a log is never overwritten; choose another --log")
    return lock
