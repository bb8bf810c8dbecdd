"""A run in words, for the terminal and the report alike."""

import math
from collections.abc import Sequence
from itertools import islice

from lexibot.language import Word
from lexibot.runlog.rows import Exchange, LexiconExchange, Outcome
from lexibot.settings import Lexicon, Settings
from lexicore.fixed import NONE, ONE

ROUND = {"lexicon": "round", "oneway": "trial"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(share: float) -> str:
    """Rounded down, so that 100% means all."""
    return f"{math.floor(100 * share + 1e-9)}%"


def share(value: float) -> str:
    """To a tenth of a point, but 0% means none, and 100% all."""
    return f"{value:.0%}" if value in (0, 1) else f"{min(0.999, max(0.001, value)):.1%}"


def duration(seconds: float) -> str:
    milliseconds = 1000 * seconds
    return f"{milliseconds:.2g} ms" if milliseconds < 10 else f"{milliseconds:,.0f} ms"


def chosen(noun: str, choice: int) -> str:
    return "undecided" if choice == NONE else f"{noun} {choice}"


def printable(text: str) -> str:
    """A robot's words must not steer the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def some(items: Sequence[str], most: int = 3) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(islice(items, most)) + rest


def dissent(word: Word, robots: Sequence[str]) -> str:
    """Who says something else."""
    return some(
        [
            f"{robot}: {chosen('signal', signal)}"
            for robot, signal in zip(robots, word.signals, strict=True)
            if signal != word.commonest
        ],
        most=2,
    )


def narrated(exchange: Exchange, robots: Sequence[str], meanings: Sequence[str]) -> str:
    signal = f"signal {exchange.signal}"
    if exchange.heard != exchange.signal:
        signal += f" (heard as {exchange.heard})"
    if not isinstance(exchange, LexiconExchange):
        return (
            f"{robots[0]} sends {signal} in {meanings[exchange.state]};"
            f" {robots[1]} takes action {exchange.action}: reward {exchange.reward / ONE:.3g}"
        )
    guess = "nothing" if exchange.guess == NONE else meanings[exchange.guess]
    return (
        f"{robots[exchange.speaker]} sends {signal} for {meanings[exchange.meaning]};"
        f" {robots[exchange.listener]} guesses {guess}:"
        f" {'right' if exchange.guess == exchange.meaning else 'wrong'}"
    )


def verdict(settings: Settings, outcome: Outcome) -> str:
    """Whether the run was solved, and why it stopped."""
    rounds = counted(outcome.rounds, ROUND[settings.game])
    efficiency = f"at {percent(outcome.efficiency)} efficiency"
    result = f"Not solved, {efficiency}."
    if outcome.solved_at is not None:
        result = f"Solved after {counted(outcome.solved_at, 'exchange')}."
    if not isinstance(settings, Lexicon):
        return (
            f"{result} The run played its {rounds}; {outcome.extras['goals']:,} reached the goal."
        )
    if not outcome.solved:
        return f"{result} The run stopped at the cap of {rounds} (--max-rounds)."
    result += f" The run stopped after {rounds}, the last {settings.patience:,} at 100% efficiency."
    if settings.newcomers:
        fate = "survived" if outcome.extras["kept"] else "did not survive"
        result += f" The first language {fate} {counted(settings.newcomers, 'newcomer')}."
    return result


def cut_off(settings: Settings, capped: int) -> str:
    """Empty unless some trials were."""
    if isinstance(settings, Lexicon) or not capped:
        return ""
    return (
        f"{counted(capped, 'trial')} {'was' if capped == 1 else 'were'} cut off"
        f" at the cap of {counted(settings.max_steps, 'step')} (--max-steps)."
    )
