"""Who can talk to whom: the shapes, graphs, and files of edges."""

from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexibot
from lexibot.inputs.prepare import prepare
from lexibot.worlds import topology
from lexibot.worlds.edgelist import read_edges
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
    "text",
    [
        "0 1\n1 2\n2 3",
        "\ufeff# a path\r\n3\t4\r\n\r\n2\t1  # from 1\r\n2\t3\r\n1\t2\r\n",
        "source,target,weight\n0,1,0.5\n1,2,1\n2,3,1\n,,\n",
        ",Source,Target\n0,ada,bob\n1,bob,cy\n2,cy,di\n",
        "Robot A;Robot B\n1;2\n2;3\n3;4\n",
        '"robot 2", "robot 9"\nrobot 9, robot 10\nrobot 10, robot 11\n',
    ],
)
def test_files_as_people_save_them(text):
    assert links(saved(text)) == PATH


@pytest.mark.parametrize("options", [{}, {"data": False}, {"delimiter": ","}, {"delimiter": "\t"}])
@pytest.mark.parametrize("graph", [nx.karate_club_graph(), nx.grid_2d_graph(3, 11)])
def test_files_as_networkx_saves_them(graph, options):
    nx.write_edgelist(graph, "graph.edges", **options)
    assert links("graph.edges") == links(graph)


def test_weights_are_ignored_aloud():
    with pytest.warns(lexibot.Notice, match="weights"):
        assert links(saved("0 1 0.5\n1 2 2\n2 3 1e-3")) == PATH


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0 1\n2 3", "no path leads from '0' to '2'"),
        ("0 1\n1 1", "links '1' to itself"),
        ("# nothing", "no links"),
        ("0 1 2\n1 3\n2\n3", "line 2"),  # lists of neighbours
        ("robot 1 robot 2\nrobot 2 robot 3", "line 1"),
        ("id,this,that\n0,1,2\n1,2,3", "line 1.*start other lines with #"),
        ("ada,bob\nAda,cy", "both 'Ada' and 'ada'"),
        ("\n".join(f"0 {n}" for n in range(1, 1001)), "1,001 robots"),
    ],
    ids=range(8),
)
def test_files_that_are_refused(text, words):
    with pytest.raises(lexibot.BadInput, match=words):
        links(saved(text))


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        (nx.DiGraph(PATH), "directed"),
        (nx.disjoint_union(nx.path_graph(3), nx.empty_graph(1)), "not connected"),
        ([(0, 1, 2)], "list of pairs"),
        (["ab", "bc"], "list of pairs"),
        (7, "list of pairs"),
        ("rign", "ring, grid, star or a file"),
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


def test_quotes_keep_a_label_whole():
    Path("lab.csv").write_text('hub,"robot #1"  # a comment\nhub,"robot #2"\n')
    assert read_edges("lab.csv") == [("hub", "robot #1"), ("hub", "robot #2")]
    Path("lab.csv").write_text('hub,"robot\none",2\n')
    with pytest.raises(lexibot.BadInput, match="a quote is not closed"):
        read_edges("lab.csv")
