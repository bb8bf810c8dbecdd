"""Every setting of the games, declared once for the CLI, the API and experiment files."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from lexibot.settings.declarations import Coding, about
from lexicore.fixed import UNIT
from lexicore.rules.oneway.q import GREEDY
from lexicore.wire.messages import MAX_SIZE as MAX_SIZE

MAX_SEED = 2**30 - 1
MAX_ROBOTS = 1000
MAX_ROUNDS = 10_000_000
DEFAULT_RANGE = 0.3
DEFAULT_SPEED = 0.1

Size = Annotated[int, Meta(ge=2, le=MAX_SIZE)]
Share = Annotated[float, Meta(ge=0, le=1)]
Rounds = Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]
Cooling = Annotated[int, Meta(ge=0, le=MAX_ROUNDS)] | Literal["greedy"]


def _share_of(integer: int) -> float:
    """Return the shortest decimal that is coded as this integer."""
    decimals = (round(integer / UNIT, digits) for digits in range(1, 7))
    return next(share for share in decimals if round(share * UNIT) == integer)


_SHARE = Coding(lambda share: round(share * UNIT), _share_of)
_WHOLE = Coding(int, int)
_SWITCH = Coding(int, bool)
_SCALING = Coding(lambda way: int(way == "sum"), lambda on: "sum" if on else "clip")
_COOLING = Coding(
    lambda trials: GREEDY if trials == "greedy" else trials,
    lambda trials: "greedy" if trials == GREEDY else trials,
)


class GameSettings(Struct, frozen=True, kw_only=True, tag_field="game"):
    """The settings that every game has.

    A setting left at None gets its value from the others, or from the rule.
    """

    game: ClassVar[str]

    seed: Annotated[
        int,
        Meta(ge=0, le=MAX_SEED),
        about("The seed of all random choices; the same seed gives the same run"),
    ] = 0
    rule: Annotated[str, about("How the robots learn: a built-in rule, or your own FILE.py")] = (
        "exclusive"
    )
    mix: Annotated[
        str | None,
        Meta(extra={"allowed": "rules with their numbers of robots, as in aco=2,urns=1"}),
        about("Rules for the first robots, as in aco=2,FILE.py=1; the rest play --rule"),
    ] = None
    parameters: Annotated[
        dict[str, int], about("Set one of your own rule's PARAMETERS; repeatable")
    ] = {}
    signals: Annotated[
        Size | None, about("How many signals there are; by default one per meaning or state")
    ] = None
    priors: Annotated[
        str | None,  # in Python also a list of numbers
        about("How often each meaning, or each state of lewis, comes up, as in 0.9,0.1 or 9,1"),
    ] = None
    noise: Annotated[
        Share | Annotated[str, Meta(pattern=r"(?i)\.(csv|tsv|txt)$")],
        Meta(extra={"allowed": "a number from 0 to 1, or a .csv file from `lexibot calibrate`"}),
        about("The chance that a signal is misheard, or a file from calibrate"),
    ] = 0.0
    medium: Annotated[
        Literal["relayed", "physical"],
        about("With physical, robots really make and hear their signals, such as tones"),
    ] = "relayed"
    learning: Annotated[
        Literal["on", "off"], about("With off, the robots play but learn nothing")
    ] = "on"
    start_from: Annotated[
        str | None, about("Start with what the robots had learned at the end of this log")
    ] = None


class Lexicon(GameSettings, frozen=True, kw_only=True, tag="lexicon"):
    """The settings of `lexicon`, in which a team agrees on a vocabulary."""

    game: ClassVar[str] = "lexicon"

    robots: Annotated[
        Annotated[int, Meta(ge=2, le=MAX_ROBOTS)] | None,
        about("How many robots play lexicon; by default those attached, or 5"),
    ] = None
    meanings: Annotated[
        int,
        Meta(ge=1, le=MAX_SIZE, extra={"allowed": "a whole number from 2 to 64"}),
        about("How many things the robots talk about, or their names, as in cat,dog,ball"),
    ] = 4
    meaning_names: Annotated[tuple[str, ...], about("What to call the meanings")] = ()
    world: Annotated[
        Literal["sensors"] | None,
        about("In lexicon, sensors makes the robots talk about what they sense"),
    ] = None
    max_rounds: Annotated[
        Rounds | None,
        about("Stop unsolved after this many rounds; by default 200, or more if the team needs it"),
    ] = None
    patience: Annotated[
        Rounds, about("How many rounds in a row the team must agree before the run is solved")
    ] = 3
    feedback: Annotated[
        Literal["outcome", "pointing"],
        about("With pointing, a listener that guessed wrongly is told the meaning"),
    ] = "outcome"
    topology: Annotated[
        str | tuple[tuple[int, int], ...],  # in Python also a networkx graph, or pairs of labels
        about("Who can talk to whom: complete, ring, grid, star, arena, or a file of links"),
    ] = "complete"
    range: Annotated[
        Annotated[float, Meta(ge=0.001, le=2)] | None,
        about(
            f"How far a signal carries in the arena, whose side is 1; by default {DEFAULT_RANGE}"
        ),
    ] = None
    speed: Annotated[
        Share | None,
        about(f"How far a robot walks in the arena each round; by default {DEFAULT_SPEED}"),
    ] = None
    random_pairs: Annotated[
        Annotated[int, Meta(ge=1, le=1_000_000)] | None,
        about("In each round, let this many random pairs talk in place of all pairs"),
    ] = None
    newcomers: Annotated[
        int,
        Meta(ge=0, le=10_000),
        about("How many new robots join; one replaces a member each time the team agrees"),
    ] = 0
    replace_every: Annotated[
        Annotated[int, Meta(ge=1, le=1_000_000)] | None,
        about("Replace the oldest robot with a new one every N rounds, until --max-rounds"),
    ] = None
    committed: Annotated[
        int, Meta(ge=0, le=999), about("How many robots share one lexicon and never learn")
    ] = 0
    rho: Annotated[Share | None, about("The share of a score that each update keeps", _SHARE)] = (
        None
    )
    delta: Annotated[Share | None, about("How far each update moves a score", _SHARE)] = None
    beta: Annotated[
        Literal[0, -1] | None,
        about("With -1 a failure lowers a score by delta, and with 0 it does not", _WHOLE),
    ] = None
    normalise: Annotated[
        Literal["sum", "clip"] | None,
        about(
            "After an update, keep scores from 0 to 1 (clip), or also make them sum to 1", _SCALING
        ),
    ] = None


class Oneway(GameSettings, frozen=True, kw_only=True, tag="oneway"):
    """The settings of `oneway`, in which a sighted sender guides a blind receiver."""

    game: ClassVar[str] = "oneway"
    robots: ClassVar[int] = 2

    world: Annotated[
        str,
        about(
            "In oneway, the world is chain (the default), lewis, a map's file, gym:ID, your own"
            " FILE.py, or sensors"
        ),
    ] = "chain"
    states: Annotated[
        Size | None,
        about("How many states there are in chain or lewis (8 by default), or with sensors"),
    ] = None
    actions: Annotated[
        Size | None, about("How many actions the world has, with --world sensors")
    ] = None
    trials: Annotated[Rounds, about("How many attempts at the goal a run of oneway has")] = 1000
    max_steps: Annotated[
        int, Meta(ge=1, le=1_000_000), about("Cut a trial off after this many steps")
    ] = 10_000
    alpha: Annotated[
        Annotated[float, Meta(gt=0, le=1)] | None, about("The learning rate", _SHARE)
    ] = None
    gamma: Annotated[
        Annotated[float, Meta(ge=0, lt=1)] | None,
        about("How much a reward counts if it comes one step later", _SHARE),
    ] = None
    sender_cooling: Annotated[
        Cooling | None,
        about(
            "Over how many trials the sender explores less and less; greedy never explores",
            _COOLING,
        ),
    ] = None
    receiver_cooling: Annotated[
        Cooling | None,
        about("Like --sender-cooling, for the receiver", _COOLING),
    ] = None
    then_greedy: Annotated[
        bool | None, about("Stop exploring altogether once the cooling is over", _SWITCH)
    ] = None


GAMES: dict[str, type[GameSettings]] = {game.game: game for game in GameSettings.__subclasses__()}
