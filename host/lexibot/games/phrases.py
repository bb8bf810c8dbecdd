"""A run in words, for the terminal and the report alike."""

from collections.abc import Sequence

from lexibot.games.language import Word
from lexibot.games.rows import Exchange, LexiconExchange
from lexibot.measures.outcome import Outcome
from lexibot.settings.games import Lexicon, Settings
from lexibot.util.text import counted, percent, some
from lexicore.fixed import NONE, ONE

ROUND = {"lexicon": "round", "oneway": "trial"}


def chosen(noun: str, choice: int) -> str:
    return "undecided" if choice == NONE else f"{noun} {choice}"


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
