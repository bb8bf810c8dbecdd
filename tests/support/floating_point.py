"""Whole runs of both papers' games in floating point, sharing no code with the core.

Where these and the simulator differ by more than chance, the cause is fixed point or a fault.
"""

import numpy as np
from numba import njit


@njit
def _greedy(line, random):
    top = line.max()
    passed_over = int(random.random() * (line == top).sum())
    for place, value in enumerate(line):
        passed_over -= value == top
        if passed_over < 0:
            return place
    return -1


@njit
def _sole_best(line):
    return line.argmax() if (line == line.max()).sum() == 1 else -1


@njit
def _understood(speaker, listener_by_signal):
    for meaning in range(len(speaker)):
        signal = _sole_best(speaker[meaning])
        if signal < 0 or _sole_best(listener_by_signal[signal]) != meaning:
            return False
    return True


@njit
def aco(line, used, won, rho):
    if won:
        line *= rho
        line[used] += 1 - rho
    else:
        line[used] *= rho


@njit
def incremental(line, used, won, delta, beta, to_sum):
    for i in range(len(line)):
        step = (1 if i == used else -1) if won else beta * (i == used)
        line[i] = min(1.0, max(0.0, line[i] + delta * step))
    if to_sum and line.sum() > 0:
        line /= line.sum()


@njit
def clipped_in_15_bits(line, used, won, delta):
    incremental(line, used, won, delta, -1, False)
    line[:] = np.rint(line * 32767) / 32767


def lexicon(runs, robots, size, rule, *parameters):
    """Each run's `solved_at`; -1 where 200 rounds did not solve it."""
    circle = robots - 1 + robots % 2
    waves = np.array(
        [
            [
                ((w + i) % circle, (w - i) % circle if i else circle)
                for i in range(robots % 2, circle // 2 + 1)
            ]
            for w in range(circle)
        ]
    )
    random = np.random.default_rng(0)
    return np.array([_lexicon(robots, size, waves, rule, parameters, random) for _ in range(runs)])


@njit
def _shuffled(count, random):
    return np.argsort(random.random(count))


@njit
def _lexicon(robots, size, waves, rule, parameters, random):
    team = random.random((robots, size, size))
    exchanges = last_failure = streak = 0
    for _ in range(200):
        seats = _shuffled(robots, random)
        for wave in _shuffled(len(waves), random):
            for pair in waves[wave]:
                first = int(random.random() < 0.5)
                speaker, listener = team[seats[pair[first]]], team[seats[pair[1 - first]]].T
                for meaning in _shuffled(size, random):
                    signal = _greedy(speaker[meaning], random)
                    guess = _greedy(listener[signal], random)
                    rule(speaker[meaning], signal, guess == meaning, *parameters)
                    rule(listener[signal], guess, guess == meaning, *parameters)
                    exchanges += 1
                    last_failure = last_failure if guess == meaning else exchanges
        streak += 1
        for a in range(robots):
            for b in range(robots):
                if streak and a != b and not _understood(team[a], team[b].T):
                    streak = 0
        if streak == 3:
            return last_failure
    return -1


def oneway(runs, sender_cooling, receiver_cooling, then_greedy):
    """Whether each run on the chain of 8 was solved. No trial is cut off."""

    def temperatures(cooling):
        trials = np.arange(1000)
        if cooling == "greedy":
            return np.zeros(1000)
        return np.where(trials < cooling, 0.005 ** (trials / cooling), 0 if then_greedy else 0.005)

    schedules = temperatures(sender_cooling), temperatures(receiver_cooling)
    random = np.random.default_rng(0)
    return np.array([_oneway(*schedules, random) for _ in range(runs)])


@njit
def _choose(line, temperature, sums, random):
    top, total = line.max(), 0.0
    for i, value in enumerate(line):
        total += np.exp((value - top) / temperature) if temperature else value == top
        sums[i] = total
    return np.searchsorted(sums, random.random() * total, side="right")


@njit
def _oneway(sender_temperatures, receiver_temperatures, random):
    sender, receiver, sums = np.ones((8, 8)), np.ones((8, 8)), np.empty(8)
    for trial in range(1000):
        state, before, signal, action = 0, -1, -1, -1
        while state < 8:
            if before >= 0:
                sender[before, signal] += 0.1 * (0.9 * sender[state].max() - sender[before, signal])
            heard = _choose(sender[state], sender_temperatures[trial], sums, random)
            if before >= 0:
                target = 0.9 * receiver[heard].max()
                receiver[signal, action] += 0.1 * (target - receiver[signal, action])
            action = _choose(receiver[heard], receiver_temperatures[trial], sums, random)
            before, signal = state, heard
            state += action == state
        sender[before, signal] += 0.1 * (1 - sender[before, signal])
        receiver[signal, action] += 0.1 * (1 - receiver[signal, action])
    return _understood(sender, receiver)
