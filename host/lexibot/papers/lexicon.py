"""Maravall, de Lope and Domínguez's experiments, and what they conclude from them."""

from functools import partial

from lexibot.papers import lexicon_figures
from lexibot.papers.claims import Claim, lead
from lexibot.papers.findings import Reproduction
from lexibot.papers.lexicon_cells import TEAMS, PlayedSeries, Series, play
from lexibot.papers.runner import Runner

PAPER = (
    "Maravall, de Lope and Domínguez (2013), Coordination of communication in robot teams by"
    " reinforcement learning"
)
READING = (
    "Our copy of the paper ends before its result figures, so there are claims to test but no"
    " numbers to compare. The values of ρ and Δ, scaling to sum 1, the amounts of lateral"
    " inhibition, random ties, pairs in waves, the efficiency formula, the cap of 200 rounds and"
    " reading 600 runs as 600 a cell are ours."
)
ROUNDING = (
    "Robots learn in integers, and rounding lifts aco with ρ 0.3 to about 99% in every cell: losing"
    " entries round down to 0 and tie, and a random tie frees a team that is stuck. In floating"
    " point its success falls as the lexicon and the team grow, to 83% for ten robots at 7×7."
)
_ACO = {"rule": "aco", "rho": 0.3}
_INCREMENTAL = {"rule": "incremental", "delta": 0.3, "beta": -1, "normalise": "sum"}
_by_size = partial(Series, varied="meanings", values=range(2, 8))
RULES = [_by_size("aco, ρ 0.3", _ACO), _by_size("incremental, Δ 0.3", _INCREMENTAL)]
OTHER_READINGS = [
    _by_size("incremental, Δ 0.3, β 0", _INCREMENTAL | {"beta": 0}),
    _by_size(
        "incremental, Δ 0.1, clipped only", _INCREMENTAL | {"delta": 0.1, "normalise": "clip"}
    ),
]
# An update moves an entry by up to 1 - rho or by delta, so both cover the same steps.
PARAMETERS = [
    Series("aco at 4×4, by ρ", _ACO | {"meanings": 4}, "rho", (0.1, 0.3, 0.5, 0.7, 0.9, 0.95)),
    Series(
        "incremental at 4×4, by Δ",
        _INCREMENTAL | {"meanings": 4},
        "delta",
        (0.05, 0.1, 0.3, 0.5, 0.7, 0.9),
    ),
]
_GROUPS = (RULES, OTHER_READINGS, PARAMETERS)
RUNS_PER_SEED: int = len(TEAMS) * sum(len(series.values) for group in _GROUPS for series in group)


def reproduce(runner: Runner) -> Reproduction:
    """Play every series, and test the paper's claims on them."""
    rules, readings, parameters = ([play(runner, series) for series in group] for group in _GROUPS)
    everything = [*rules, *readings, *parameters]
    return Reproduction(
        "lexicon",
        PAPER,
        runner.seeds,
        [*(claim for rule in rules for claim in claims(rule)), *map(critical, parameters)],
        READING,
        caveat=ROUNDING,
        headlines={f"Solved by {p.series.title}": f"{p.solved.mean():.1%}" for p in rules},
        grids=[played.table() for played in everything],
        charts=lexicon_figures.plates(rules, readings, parameters),
        numbers={
            "series": {
                played.series.title: [c.summary() for row in played.cells.values() for c in row]
                for played in everything
            }
        },
    )


def claims(played: PlayedSeries) -> list[Claim]:
    """Test what the paper says of success, on one rule's runs at every size."""
    rule = played.series.settings["rule"]
    solved = played.solved
    claim = partial(Claim, chose_reading=rule == "incremental")
    trend = partial(claim, note="Rounding all but hides this trend." * (rule == "aco"))
    return [
        Claim(
            f"Teams can converge on one lexicon ({rule}).",
            "Success in the hardest cell",
            min(cell.success for row in played.cells.values() for cell in row),
            0,
            "%",
        ),
        claim(
            f"Success is sufficient at 2×2 ({rule}).",
            "Success at 2×2 of the weaker team",
            min(row[0].success for row in played.cells.values()),
            50,
            "%",
            "The paper puts no number on sufficient.",
        ),
        trend(
            f"Five robots succeed more often than ten ({rule}).",
            "The lead of 5 robots over 10, over all sizes",
            lead(solved[0], solved[-1]),
            0,
            " points",
        ),
        trend(
            f"Success falls as the lexicon grows ({rule}).",
            "The lead of 2×2 over 7×7, over both teams",
            lead(solved[:, 0], solved[:, -1]),
            0,
            " points",
        ),
    ]


def critical(played: PlayedSeries) -> Claim:
    """Test the claim that the parameter which this series varies is critical."""
    solved = played.solved
    worst, *_, best = solved.sum(axis=(0, 2)).argsort()
    labels = played.series.labels
    return Claim(
        f"The parameter {played.series.varied} is critical.",
        f"The lead in success of its best value ({labels[best]}) over its worst ({labels[worst]}),"
        " at 4×4 over both teams",
        lead(solved[:, best], solved[:, worst]),
        10,
        " points",
        "The paper puts no number on critical.",
    )
