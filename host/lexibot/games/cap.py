"""How many rounds a run of `lexicon` may take, where the user does not say."""

import math
import warnings

from lexibot.errors import Notice
from lexibot.games.experiment import warn_unsolvable
from lexibot.settings.games import MAX_ROUNDS, Lexicon
from lexibot.worlds.encounters import DIAGONAL, share_in_range
from lexibot.worlds.priors import shares
from lexibot.worlds.topology import Network

ROUNDS_TO_AGREE = 170  # and 10 for each round of patience: the paper's game gets 200
ROUNDS_ON_A_NETWORK = 2000  # and 40 for each robot and meaning: dialects give way slowly
CROSSINGS = 10  # of the arena, which a walker crosses in about 1 / speed² rounds


def settle_cap(settings: Lexicon, network: Network) -> int:
    """Return the cap, with a notice if it leaves no room for what was asked."""
    cap = settings.max_rounds or min(MAX_ROUNDS, _default_cap(settings, network))
    if cap < (fewest := settings.patience * (1 + settings.newcomers)):
        warn_unsolvable(f"this needs {fewest:,} rounds or more, and the cap is {cap:,}")
    if cap <= (settings.replace_every or 0):
        problem = f"the run ends after {cap:,} rounds, before the clock replaces any robot"
        warnings.warn(f"{problem}; raise --max-rounds", Notice, stacklevel=2)
    return cap


def _default_cap(settings: Lexicon, network: Network) -> int:
    """The rounds to allow: more where a round does less, or the team must agree more often."""
    robots, every = network.robots, settings.replace_every
    local = network.links or network.moments or (settings.range or DIAGONAL) < DIAGONAL
    rounds, walking = ROUNDS_TO_AGREE, 0
    if local and not every:  # on a clock they are all played, so they allow for no rare delay
        rounds = ROUNDS_ON_A_NETWORK + 40 * robots * settings.meanings
        walking = round(CROSSINGS / max(settings.speed, 1e-4) ** 2) if settings.speed else 0
    to_agree = rounds * _slowness(settings, network) + walking + 10 * max(3, settings.patience)
    cap = to_agree * (1 + settings.newcomers)
    # A clock gets a generation more, and stops when its last robot has had all its time to learn.
    return every * (math.ceil(cap / every) + robots - settings.committed) if every else cap


def _slowness(settings: Lexicon, network: Network) -> int:
    """The rounds in which the rarest meaning comes up once on each link, on average."""
    pairs = len(network.links) if network.links else math.comb(network.robots, 2)
    in_touch = pairs * share_in_range(settings.range or DIAGONAL)
    if network.moments:
        in_touch = sum(map(len, network.moments)) / len(network.moments)
    acts = settings.random_pairs * min(1, in_touch) if settings.random_pairs else in_touch
    rarest = settings.meanings * min(shares(settings.priors)) if settings.priors else 1
    return math.ceil(round(pairs / (acts * rarest), 6))
