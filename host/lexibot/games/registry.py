"""The games that there are."""

from typing import TYPE_CHECKING, Any, Union

import msgspec

from lexibot.games.experiment import Experiment
from lexibot.games.lexicon import LexiconExperiment
from lexibot.games.oneway import OnewayExperiment

EXPERIMENTS: dict[str, type[Experiment]] = {
    "lexicon": LexiconExperiment,
    "oneway": OnewayExperiment,
}

if TYPE_CHECKING:
    AnyExperiment = Experiment
else:
    AnyExperiment = Union[*EXPERIMENTS.values()]  # for msgspec, which chooses by the tag


def tagged(stored: dict[str, Any]) -> dict[str, Any]:
    """An experiment of format 1, which names its game only among its settings, with its tag."""
    return {"game": stored["settings"]["game"], **stored}


def experiment_from(stored: dict[str, Any]) -> Experiment:
    experiment: Experiment = msgspec.convert(tagged(stored), AnyExperiment)
    return experiment
