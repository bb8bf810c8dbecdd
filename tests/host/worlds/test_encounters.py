"""Links that come and go: the arena, and recorded contacts."""

from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import lexibot
from lexibot.inputs.grid import Grid
from lexibot.inputs.prepare import prepare
from lexibot.worlds.topology import connect

RELAY = "time,source,target\n1,ada,bob\n2,,\n3,bob,cy\n3,ada,di\n10,cy,di\n"
MOMENTS = [[(0, 1)], [], [(0, 3), (1, 2)], [(2, 3)]]


def play(**settings):
    """A run of aco, and the pairs that played an act in each round."""
    run = lexibot.run("lexicon", rule="aco", **settings)
    pairs = defaultdict(list)
    with lexibot.RunLog(run.log) as log:
        for row in islice(log.exchanges(), 0, None, 4):
            pairs[row.round].append(
                (min(row.speaker, row.listener), max(row.speaker, row.listener))
            )
    return run, [sorted(pairs[number]) for number in range(run.rounds)]


def encounters(rounds, **settings):
    return list(islice(prepare("lexicon", {"topology": "arena"} | settings).encounters(), rounds))


def walk(robots, speed, random):
    """The arena in floating point: yield the robots' positions in each round."""
    spots = random.random((robots, 2))
    while True:
        angles = random.uniform(0, 2 * np.pi, robots)
        spots = 1 - abs(1 - abs(spots + speed * np.stack([np.cos(angles), np.sin(angles)], 1)))
        yield spots


def in_range(spots, reach):
    distances = np.linalg.norm(spots[..., :, None, :] - spots[..., None, :, :], axis=-1)
    return np.triu(distances <= reach, 1)


def exchanges_of_the_naming_game(robots, reach, speed, random):
    """The minimal naming game with 64 words in that arena, until a round ends in agreement."""
    known, exchanges = [set() for _ in range(robots)], 0
    for spots in walk(robots, speed, random):
        for pair in random.permutation(np.argwhere(in_range(spots, reach))):
            speaker, listener = pair[:: random.choice((1, -1))]
            known[speaker] = known[speaker] or {random.integers(64)}
            word = sorted(known[speaker])[random.integers(len(known[speaker]))]
            if word in known[listener]:
                known[speaker], known[listener] = {word}, {word}
            known[listener].add(word)
            exchanges += 1
        if all(len(words) == 1 and words == known[0] for words in known):
            return exchanges


@pytest.mark.parametrize(("reach", "speed"), [(0.3, 0.1), (0.15, 0.02), (0.6, 0.9)])
def test_robots_walk_and_meet_as_in_floating_point(reach, speed):
    def statistics(paths):
        near = in_range(paths, reach)
        moves = [np.linalg.norm(paths[:, lag:] - paths[:, :-lag], axis=-1) for lag in (1, 10)]
        lasting = (near[:, 1:] & near[:, :-1]).sum() / near[:, :-1].sum()
        return [paths.mean(), paths.std(), near.mean(), lasting, *map(np.mean, moves)]

    random = np.random.default_rng(0)
    plain = [list(islice(walk(20, speed, random), 20)) for _ in range(400)]
    runs = [encounters(20, robots=20, range=reach, speed=speed, seed=seed) for seed in range(60)]
    paths = np.array([[meeting.positions for meeting in run] for run in runs])
    assert statistics(paths) == pytest.approx(statistics(np.array(plain)), rel=0.06)
    for spots, links in runs[0]:
        assert list(map(list, links)) == np.argwhere(in_range(np.array(spots), reach)).tolist()


@pytest.mark.slow
@pytest.mark.parametrize(("robots", "reach", "speed"), [(8, 0.3, 0.1), (12, 0.2, 0.3)])
def test_the_naming_game_takes_as_long_as_in_floating_point(robots, reach, speed):
    random = np.random.default_rng(0)
    plain = [exchanges_of_the_naming_game(robots, reach, speed, random) for _ in range(600)]
    arena = {"topology": "arena", "robots": robots, "range": reach, "speed": speed}
    runs = lexibot.simulate("lexicon", 5000, rule="naming", meanings=1, patience=1, **arena)
    error = np.std(plain) * np.sqrt(1 / 600 + 1 / 5000)
    assert runs["agreed_at"].mean() == pytest.approx(np.mean(plain), abs=3 * error)


@pytest.mark.parametrize("others", [{}, {"random_pairs": 4, "noise": 0.05, "priors": "3,1,1,1"}])
def test_a_range_that_covers_the_arena_gives_the_run_of_the_complete_graph(others):
    complete, _ = play(robots=6, **others)
    assert play(robots=6, topology="arena", range=1.42, **others)[0].digest == complete.digest


def test_each_pair_in_range_plays_one_act_and_no_other_pair_any():
    _, played = play(topology="arena", range=0.2, max_rounds=30, seed=4)
    assert played == [meeting.links for meeting in encounters(30, range=0.2, seed=4)]
    assert [] in played


def test_random_pairs_are_drawn_from_those_in_touch():
    Path("relay.csv").write_text(RELAY)
    _, played = play(topology="relay.csv", random_pairs=12, max_rounds=4)
    assert [sorted(set(pairs)) for pairs in played] == MOMENTS
    assert list(map(len, played)) == [12, 0, 12, 12]


def test_a_recording_repeats_and_only_rounds_with_acts_count_for_patience():
    Path("relay.csv").write_text(RELAY)
    run, played = play(topology="relay.csv", patience=5, log="agreed.sqlite")
    assert played == (MOMENTS * run.rounds)[: run.rounds]
    assert (run.solved, run.consensus) == (True, 1)
    again, _ = play(topology=run.log, start_from=run.log, patience=4)
    assert (again.rounds, again.exchanges, again.understood) == (5, 20, 1)


def test_a_team_that_never_meets_is_not_solved_and_understood_nothing_known():
    run, _ = play(topology="arena", range=0.001, speed=0, max_rounds=5)
    assert (run.solved, run.exchanges, run.understood) == (False, 0, None)
    assert lexibot.verify(run.log).rounds == 5


@pytest.mark.parametrize("topology", ["relay.csv", "arena"])
def test_exported_links_play_the_same_meetings_again(topology):
    Path("relay.csv").write_text(RELAY)
    run, played = play(topology=topology, robots=4, max_rounds=60, patience=60)
    lexibot.export(run.log, "again.csv", "contacts")
    assert play(topology="again.csv", max_rounds=60, patience=60)[1] == played


@pytest.mark.parametrize(
    ("edges", "settings"),
    [
        ("", {"topology": "arena", "robots": 7, "range": 0.5, "speed": 0}),
        ("", {"robots": 3}),
        ("ada bob\nbob cy\ncy ada", {"topology": "lab.edges"}),
        ("ada bob\nbob cy", {"topology": "lab.edges"}),
    ],
)
def test_a_log_as_topology_gives_its_team_and_its_meetings(edges, settings):
    Path("lab.edges").write_text(edges)
    first, played = play(max_rounds=3, **settings)
    again, replayed = play(max_rounds=3, topology=first.log)
    assert (replayed, lexibot.load(again).robots) == (played, lexibot.load(first).robots)


def test_labels_outlive_their_file():
    Path("relay.csv").write_text(RELAY.replace("ada", '"Ada, L."'))
    first, _ = play(topology="relay.csv", max_rounds=4)
    Path("relay.csv").unlink()
    again, _ = play(topology=first.log, max_rounds=3)
    lexibot.export(again.log, "again.csv", "contacts")
    rows = Path("again.csv").read_text().splitlines()
    assert rows[1:] == ['0,"Ada, L.",bob', "1,,", '2,"Ada, L.",di', "2,bob,cy"]
    lexibot.export(again.log, "tables.csv", "tables")
    assert '0,"Ada, L.",0,0' in Path("tables.csv").read_text()
    assert lexibot.load(again).robots == ["Ada, L.", "bob", "cy", "di"]


def test_exported_positions_are_those_of_the_run():
    run, _ = play(topology="arena", max_rounds=3)
    lexibot.export(run.log, "paths.csv", "positions")
    paths = np.loadtxt("paths.csv", delimiter=",", skiprows=1)[:, 2:].reshape(3, 5, 2)
    assert paths == pytest.approx(np.array([met.positions for met in encounters(3)]), abs=1e-5)
    with pytest.raises(lexibot.BadInput, match="no run in the arena"):
        lexibot.export(play(max_rounds=3)[0].log, "paths.csv", "positions")


def test_range_and_speed_belong_to_the_arena():
    with pytest.raises(lexibot.BadInput, match="add --topology arena"):
        prepare("lexicon", {"speed": 0})
    grid = Grid.of("lexicon", {"topology": ["ring", "arena"], "range": [0.1, 0.2]})
    assert [cell.get("range") for cell in grid.cells()] == [None, 0.1, 0.2]
    assert list(grid.overridden({"topology": "star"}).cells()) == [{"topology": "star"}]


def moments(text):
    Path("net.csv").write_text(text, encoding="utf-8", newline="")
    return connect("net.csv", None, 0).moments


@pytest.mark.parametrize(
    "text",
    [
        "time,source,target\n9,a,b\n10,b,c\n10,c,d",
        "\ufeffTarget;Source;Time (s);RSSI\r\nb;a;0,5;-60\r\nc;b;1;-71\r\nd;c;1,0;-55\r\n;;;\r\n",
        ",source,target,time\n0,c,d,1e1\n1,a,b,-2\n2,b,c,10.0\n3,c,b,10",
        "# ARGoS\nstep\tsrc\tdst\n9\tfb1\tfb2\n9\tfb2\tfb1\n10\tfb2\tfb3\n10\tfb3\tfb10",
        "t i j\n1700000000000000001 1 2\n1700000000000000002 2 3\n1700000000000000002 3 4",
        "timestamp,from,to\n2024-03-01T10:00:00+02:00,a,b\n2024-03-01 09:00:00Z,b,c\n"
        "2024-03-01 09:00:00,c,d",
        "sim_time,source,target\n10:00:00,b,c\n10:00:00,c,d\n9:59:59.5,a,b",
        "date,time,source,target\n2024-03-01,23:59,a,b\n2024-03-02,00:01,b,c\n2024-03-02,00:01,c,d",
    ],
)
def test_contacts_as_trackers_and_simulators_save_them(text):
    assert moments(text) == [[(0, 1)], [(1, 2), (2, 3)]]


@pytest.mark.parametrize("mark", ",;\t")
def test_a_time_with_no_robots_is_a_moment_without_contacts(mark):
    text = "time,source,target\n2024-03-01 10:00,,\n2024-03-01 10:01,a,b\n"
    assert moments(text.replace(",", mark)) == [[], [(0, 1)]]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1,a,b\n01/02/2024 10:00,b,c", "line 3.*no time that can be put in order"),
        ("1,a,b\n,b,c", "line 3.*no time"),
        ("1,a,b\nnan,b,c", "line 3.*no time"),
        ('999,a,b\n"1,000",b,c', "line 3.*thousands"),
        ("1,a,b\n2,b,", "line 3.*lacks a robot"),
        ("1,a,b\n2,c,d", "not connected"),
        ("1,,", "no links"),
    ],
)
def test_contacts_that_are_in_doubt_are_refused(rows, cause):
    with pytest.raises(lexibot.BadInput, match=cause):
        moments(f"time,source,target\n{rows}")


@pytest.mark.slow
@pytest.mark.parametrize("feedback", ["outcome", "pointing"])
@pytest.mark.parametrize(
    ("robots", "reach", "speed"),
    [(5, None, None), (5, 0.2, 0.005), (20, None, None), (20, 0.15, 0.03), (50, 0.2, 0.05)],
)
def test_the_default_rule_solves_the_arena(robots, reach, speed, feedback):
    arena = {"topology": "arena", "robots": robots, "range": reach, "speed": speed}
    assert lexibot.simulate("lexicon", 300, feedback=feedback, **arena).success_rate >= 0.99
