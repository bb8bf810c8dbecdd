"""Every update in the fixtures' runs, against the papers' equations in floating point."""

import math
from array import array

import numpy as np
import pytest
from msgspec.structs import replace

from lexicore.boltzmann import Boltzmann
from lexicore.fixed import NONE, ONE
from lexicore.kernels import boltzmann
from support.fixtures import RUNS, experiment_of


def runs_of(*rules):
    return [name for name, run in RUNS.items() if run["settings"].get("rule") in rules]


def matrix(agent):
    return np.array(agent.table.cells).reshape(agent.table.rows, -1) / ONE


def maravall(line, used, won, settings):
    """Equations 4 and 5, with lateral inhibition."""
    chosen = np.arange(len(line)) == used
    if settings.rule == "aco":
        rho = settings.rho
        return rho * line + (1 - rho) * chosen if won else np.where(chosen, rho * line, line)
    steps = np.where(chosen, 1, -1) if won else settings.beta * chosen
    line = np.clip(line + settings.delta * steps, 0, 1)
    return line / line.sum() if settings.normalise == "sum" and line.any() else line


def play_checking(experiment, check):
    """Play the run, showing `check` the table before and after each update."""
    game = experiment.build()
    calls = []
    for agent in game.agents():
        for hook in {"spoke", "heard", "learn"}.intersection(dir(agent)):

            def checked(*arguments, agent=agent, hook=hook, original=getattr(agent, hook)):  # noqa: B008
                before = matrix(agent)
                original(*arguments)
                check(hook, before, matrix(agent), *arguments)
                calls.append(hook)

            setattr(agent, hook, checked)
    game.start(experiment.settings.seed)
    while not game.over():
        game.play_round()
    assert len(calls) > game.exchanges


@pytest.mark.parametrize("name", runs_of("aco", "incremental"))
def test_association_matrices(name):
    experiment = experiment_of(name)

    def check(hook, before, after, meaning, signal, won):
        if hook == "heard":
            before, after, meaning, signal = before.T, after.T, signal, meaning
        unscaled = before[meaning].copy()
        before[meaning] = maravall(unscaled, signal, won, experiment.settings)
        steps = 2  # one for rounding down, one for the parameter's own rounding
        if experiment.settings.normalise == "sum":
            # Scaling a line up scales its rounding up too.
            clipping = replace(experiment.settings, normalise="clip")
            steps /= min(1, max(1 / ONE, maravall(unscaled, signal, won, clipping).sum()))
        assert np.abs(after - before).max() * ONE <= steps

    play_checking(experiment, check)


@pytest.mark.parametrize("name", runs_of("q"))
def test_q_values(name):
    experiment = experiment_of(name)
    alpha, gamma = experiment.settings.alpha, experiment.settings.gamma

    def check(hook, q, after, state, action, reward, following):
        future = 0 if following == NONE else q[following].max()
        q[state, action] = (1 - alpha) * q[state, action] + alpha * (reward / ONE + gamma * future)
        assert np.abs(after - q).max() * ONE <= 2

    play_checking(experiment, check)


@pytest.mark.parametrize("trials", [1, 200, 1000, 17_000, 10_000_000])
def test_temperature_falls_exponentially_to_its_floor(trials):
    for trial in (*range(0, trials, max(1, trials // 97)), trials, trials + 5):
        temperature = 64 / Boltzmann(2).cooled(trial, trials)
        assert temperature == pytest.approx(0.005 ** min(1, trial / trials), rel=0.01)


@pytest.mark.parametrize("temperature", [1, 0.1, 0.005])
def test_boltzmann_choice_follows_equation_2(temperature):
    values = [0.9, 0.895, 0.2, 0.9, 0.88, 0.0, 0.7, 0.899]
    cells = array("h", [round(value * ONE) for value in values])
    sums = array("i", [0] * 8)
    sharpness = round(64 / temperature)
    draws = [
        boltzmann(cells, 0, 8, sharpness, Boltzmann.DECAY, sums, r) for r in range(0, 65536, 4)
    ]
    weights = np.array([math.exp(value / temperature) for value in values])
    assert np.bincount(draws, minlength=8) / len(draws) == pytest.approx(
        weights / weights.sum(), abs=0.005
    )
