"""Tests whether the simulator predicts an emulated room: python -m tools.prediction IMAGE.uf2"""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

import lexibot
from lexibot.util.threads import at_once
from tools.pico import EmulatedPico, Room

PROGRAM = Path(__file__).parents[1] / "examples" / "tones.py"
ROBOTS, MEANINGS = 3, 4
SIMULATED_RUNS = 100_000


@click.command()
@click.argument("uf2", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--runs", default=20, help="Physical runs.")
@click.option("--noise", default=2.5, help="The room's noise.")
@click.option("--rooms", default=4, help="Copies of the room, to play side by side.")
def main(uf2: Path, runs: int, noise: float, rooms: int) -> None:
    """Calibrate a room, and compare runs in it with the simulator's."""
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        images = flashed_images(uf2, folder)
        copies = [stack.enter_context(Room(images, seed=k, noise=noise)) for k in range(rooms)]
        at_once(Room.wait_for_robots, copies)
        calibration = lexibot.calibrate(MEANINGS, folder / "room.csv", port=copies[0].ports)
        print(calibration.summary(), flush=True)

        def play(k: int) -> list[float]:
            seeds = range(k, runs, rooms)
            return [physical_run(copies[k], seed, folder) for seed in seeds]

        physical = np.concatenate(at_once(play, range(rooms)))
        team = lexibot.Lexicon(robots=ROBOTS, meanings=MEANINGS, noise=str(folder / "room.csv"))
        simulation = lexibot.simulate(team, SIMULATED_RUNS, seed=runs)
    simulated = np.where(simulation["solved"], simulation["solved_at"], np.inf)
    for label, values in (("physical", physical), ("simulated", simulated)):
        quartiles = np.percentile(values, [25, 50, 75], method="nearest")
        print(f"{label}: {np.isfinite(values).mean():.1%} solved; quartiles {quartiles}")
    print("Kolmogorov-Smirnov D = {:.3f}, p = {:.2f}".format(*ks_test(physical, simulated)))


def flashed_images(uf2: Path, folder: Path) -> list[Path]:
    images = [folder / f"robot-{place}" for place in range(ROBOTS)]
    with EmulatedPico(uf2) as pico:
        for image in images:
            lexibot.flash(pico.port, name=image.name, program=PROGRAM)
            pico.snapshot(image)
    return images


def physical_run(room: Room, seed: int, folder: Path) -> float:
    team = lexibot.Lexicon(meanings=MEANINGS, medium="physical", seed=seed)
    run = lexibot.run(team, port=room.ports, log=folder / f"{seed}.sqlite")
    print(f"seed {seed}: solved_at {run.solved_at} of {run.exchanges} exchanges", flush=True)
    return np.inf if run.solved_at is None else run.solved_at


def ks_test(sample: NDArray[Any], population: NDArray[Any]) -> tuple[float, float]:
    """The largest gap between the two distributions, and how often chance gives one as large."""
    steps = np.unique(np.append(population, sample))

    def shares(values: NDArray[Any]) -> NDArray[np.float64]:
        return np.searchsorted(np.sort(values), steps, side="right") / len(values)

    expected = shares(population)
    draws = np.random.default_rng(0).choice(population, (10_000, len(sample)))
    gaps = np.array([np.abs(shares(values) - expected).max() for values in (sample, *draws)])
    return float(gaps[0]), float((gaps[1:] >= gaps[0]).mean())


if __name__ == "__main__":
    main()
