"""Damages stored files at random, and sees what each use of them then does."""

import random
import shutil
import warnings
from collections import Counter
from pathlib import Path

import lexibot

PAGE = 4096


def damaged(data, chance):
    """The bytes with a bit flipped, a page zeroed or the end cut off."""
    data, kind = bytearray(data), chance.randrange(6)
    if kind == 0:
        return data[: chance.randrange(len(data))]
    if kind == 1:
        start = chance.randrange(0, len(data), PAGE)
        data[start : start + PAGE] = bytes(len(data[start : start + PAGE]))
        return data
    # Most of a small file is empty, so flips aim at what is in use, and at the pages' headers.
    used = [at for at, byte in enumerate(data) if byte]
    headers = [at for at in range(len(data)) if at < 120 or at % PAGE < 16]
    data[chance.choice(headers if kind == 2 else used)] ^= 1 << chance.randrange(8)
    return data


def trials(original, file, uses, times, seed=0):
    """Count how each use ends on damaged copies of a folder: the same, refused, or otherwise."""

    def fresh():
        shutil.rmtree("copy", ignore_errors=True)
        return Path(shutil.copytree(original, "copy"))

    chance, endings = random.Random(seed), Counter()
    sound = Path(original, file).read_bytes()
    with warnings.catch_warnings(action="ignore", category=lexibot.Notice):
        expected = {name: use(fresh()) for name, use in uses.items()}
        for trial in range(times):
            data = damaged(sound, chance)
            for name, use in uses.items():
                (fresh() / file).write_bytes(data)
                try:
                    ending = "same" if use(Path("copy")) == expected[name] else "CHANGED"
                except lexibot.BadInput as error:
                    ending = "refused" if "damaged" in str(error) else repr(error)
                except Exception as error:
                    ending = repr(error)
                endings[ending if ending in ("same", "refused") else (trial, name, ending)] += 1
    return endings


def _loaded(folder):
    log = lexibot.load(folder / "log")
    arrays = [log.exchanges, log.rounds, log.faults, *log.tables]
    return log.settings, log.robots, log.outcome, [array.tolist() for array in arrays]


def _exported(folder):
    for what in ("exchanges", "rounds", "tables", "faults"):
        lexibot.export(folder / "log", folder / f"{what}.csv", what)
    return [path.read_text() for path in sorted(folder.glob("*.csv"))]


def _resumed(folder):
    return lexibot.resume(folder / "log"), lexibot.verify(folder / "log")


def _started_from(folder):
    settings = {"robots": 3, "learning": "off", "max_rounds": 3, "log": folder / "next"}
    return lexibot.run("lexicon", start_from=folder / "log", **settings)


LOG_USES = {
    "load": _loaded,
    "export": _exported,
    "verify": lambda folder: lexibot.verify(folder / "log"),
    "resume": _resumed,
    "start from": _started_from,
}
GRID = {"rule": "aco", "robots": [2, 3], "rho": [0.3, 0.5, 0.7]}
STORE_USES = {
    "load": lambda folder: (lexibot.load(folder).cells, list(lexibot.load(folder)["digest"])),
    "replay": lambda folder: lexibot.replay(folder, 4, 50, log=folder / "log"),
    "sweep": lambda folder: (
        lexibot.sweep("lexicon", 100, store=folder, **GRID).folder / "runs.csv"
    ).read_text(),
}
