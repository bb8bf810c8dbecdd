"""Says which line of a rule the simulator could not compile, or could not play."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numba.core.errors import NumbaError

from lexibot.errors import LexibotError
from lexibot.games.experiment import Experiment
from lexibot.rules.errors import BadRule, Flaw, uncompilable
from lexibot.rules.sources import filename_of

RAISED_BY_RULES = (Flaw, ArithmeticError, AssertionError, IndexError, TypeError, ValueError)


@contextmanager
def blaming_the_rule(experiment: Experiment, seed_in_play: Callable[[], int]) -> Iterator[None]:
    """Enclose a call of compiled code, and turn its failure into a message."""
    try:
        yield
    except NumbaError as error:
        own = {part.rule.source: part.path for part in experiment.parts if part.rule.source}
        if not own:
            raise
        named = [source for source in own if filename_of(source) in str(error)]
        source = [*named, *own][0]
        raise uncompilable(own[source], source, error) from None
    except RAISED_BY_RULES as error:
        seed = seed_in_play()
        try:
            _replay(experiment, seed)
        except BadRule as bad:
            raise bad.during(f"with seed {seed}") from None
        rule = " or ".join(part.path for part in experiment.parts)
        raise LexibotError(f"the rule {rule} failed with seed {seed}: {error}") from None


def _replay(experiment: Experiment, seed: int) -> None:
    """Play the run in CPython, where the same guard fails, and knows its line and its values."""
    game = experiment.build()
    game.start(seed)
    while not game.over():
        game.play_round()
        game.right()
    game.take_score()
