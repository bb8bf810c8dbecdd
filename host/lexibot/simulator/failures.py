"""Says which line of a rule the simulator could not compile, or could not play."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numba.core.errors import NumbaError

from lexibot.errors import LexibotError
from lexibot.games.experiment import Experiment
from lexibot.rules.errors import uncompilable


@contextmanager
def blaming_the_rule(experiment: Experiment, seed_in_play: Callable[[], int]) -> Iterator[None]:
    """Enclose a call of compiled code, and turn its failure into a message."""
    rule = experiment.settings.rule
    try:
        yield
    except NumbaError as error:
        if experiment.rule.source is None:
            raise
        raise uncompilable(rule, experiment.rule.source, error) from None
    except (ArithmeticError, AssertionError, IndexError, ValueError) as error:
        raise LexibotError(f"the rule {rule} failed with seed {seed_in_play()}: {error}") from None
