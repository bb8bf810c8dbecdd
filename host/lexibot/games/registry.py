"""The games that there are."""

from typing import TYPE_CHECKING, Union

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
