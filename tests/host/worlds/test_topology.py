"""Who can talk to whom: the shapes, and graphs from Python."""

from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexibot
from lexibot.inputs.prepare import prepare
from lexibot.worlds import topology
from support import cli

PATH = [(0, 1), (1, 2), (2, 3)]


def links(graph, **values):
    return prepare("lexicon", {"topology": graph, **values}).links


def saved(text):
    Path("edges.txt").write_text(text, encoding="utf-8", newline="")
    return "edges.txt"


@pytest.mark.parametrize(
    ("shape", "robots", "graph"),
    [
        ("ring", 7, nx.cycle_graph(7)),
        ("star", 7, nx.star_graph(6)),
        ("grid", 12, nx.grid_2d_graph(3, 4)),
        ("grid", 5, [(0, 1), (1, 2), (3, 4), (0, 3), (1, 4)]),
    ],
)
def test_shapes(shape, robots, graph):
    assert links(shape, robots=robots) == links(graph)


def test_a_graph_that_links_everyone_is_the_complete_team():
    assert links(nx.complete_graph(6)) is None
    assert links("ring", robots=2) is None


def test_only_neighbours_talk_and_each_pair_once_a_round():
    run = lexibot.run("lexicon", topology=nx.petersen_graph(), rule="aco", max_rounds=2)
    with lexibot.RunLog(run.log) as log:
        assert log.experiment.settings.robots == 10
        acts = {(e.round, e.act): sorted((e.speaker, e.listener)) for e in log.exchanges()}
    assert sorted(acts.values()) == sorted(2 * [sorted(e) for e in nx.petersen_graph().edges])
    assert lexibot.verify(run.log).digest == run.digest


@settings(max_examples=25)
@given(st.integers(4, 30), st.integers(0, 999))
def test_waves_hold_every_link_once_and_no_robot_twice(robots, seed):
    edges = sorted(nx.gnp_random_graph(robots, 0.4, seed).edges)
    waves = topology.waves(robots, edges)
    assert sorted(link for wave in waves for link in wave) == edges
    assert all(len({robot for link in wave for robot in link}) == 2 * len(wave) for wave in waves)


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        (nx.DiGraph(PATH), "directed"),
        (nx.disjoint_union(nx.path_graph(3), nx.empty_graph(1)), "not connected"),
        ([(0, 1, 2)], "list of pairs"),
        (["ab", "bc"], "list of pairs"),
        ([(0, 1), (1, None)], "missing value"),
        ([(0, 1), (1, float("nan"))], "missing value"),
        (7, "list of pairs"),
        ("rign", "ring, grid, star, arena or a file"),
    ],
)
def test_graphs_that_are_refused(graph, words):
    with pytest.raises(lexibot.BadInput, match=words):
        links(graph)


def test_a_file_sets_the_size_unless_that_is_given():
    saved("0 1\n1 2\n2 3")
    run = cli.lexibot_json("run", "lexicon", "--topology", "edges.txt", "--max-rounds", 1)
    assert run["exchanges"] == 3 * 4
    message = cli.refusal("run", "lexicon", "--topology", "edges.txt", "--robots", 5)
    assert "has 4 robots and the team has 5" in message
