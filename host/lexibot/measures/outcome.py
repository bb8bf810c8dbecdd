"""The result of one run."""

import hashlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from lexibot.measures.measure import Measure
from lexicore.fixed import NONE
from lexicore.games.roles import Playable


@dataclass(frozen=True)
class Outcome:
    """The measures of a finished run. Those in `extras` can be read as attributes too."""

    seed: int
    solved: bool
    exchanges: int
    solved_at: int | None
    digest: str
    rounds: int  # in `oneway`, trials
    efficiency: float
    extras: dict[str, int | float | None]  # the game's own measures; None where not known

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)["extras"][name]
        except KeyError:
            raise AttributeError(f"a run has no measure {name!r}") from None

    def summary(self) -> dict[str, Any]:
        """Return the measures as `--json` prints them."""
        return {name: getattr(self, name) for name in (*_SHARED, *self.extras)}


_SHARED = [field.name for field in fields(Outcome) if field.name != "extras"]


def outcome_of(game: Playable, measures: Iterable[Measure], tables: Sequence[bytes]) -> Outcome:
    """Score a game that is over, whose robots ended with these tables."""
    game.take_score()
    integers = dict(vars(game.score))
    for name, held in vars(game.score).items():
        if isinstance(held, array):
            integers |= {f"{name}[{index}]": value for index, value in enumerate(held)}
    values = {measure.name: measure.value(integers.__getitem__) for measure in measures}
    values = {name: None if value == NONE else value for name, value in values.items()}
    generators = [agent.generator.state for agent in game.agents()]
    return Outcome(
        seed=game.seed,
        solved=bool(game.score.solved),
        digest=digest_of(b"".join([*tables, *generators])),
        **{name: values.pop(name) for name in _SHARED if name in values},
        extras=values,
    )


def digest_of(tables_and_generators: bytes) -> str:
    """Hash a run's final tables and generators into the digest that identifies it.

    Tables alone would not do: a settled 4x4 team ends with one of only 24.
    """
    return hashlib.sha256(tables_and_generators).hexdigest()[:16]
