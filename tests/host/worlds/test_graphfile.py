"""A network's file is read rightly, or refused with its cause."""

import csv
import random
import sys
from itertools import pairwise
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import lexibot
from lexibot.worlds.topology import connect, pairs_of

PATH = ((0, 1), (1, 2), (2, 3))
STAR = ((0, 1), (0, 2), (0, 3))
PAJEK = '*Vertices 4\n1 "a"\n2 "b"\n3 "c"\n4 "d"\n'


def links(text=None):
    if text is not None:
        Path("net").write_text(text, encoding="utf-8", newline="")
    return tuple(connect("net", None, 0).links or ())


@pytest.mark.parametrize(
    "text",
    [
        "0 1\n1 2\n2 3",
        "\ufeff# a path\r\n3\t4\r\n\r\n2\t1  # from 1\r\n2 3 #again\r\n#1 4\r\n1\t2\r\n",
        "a,b # first, of three\nb;c\nc d # 3rd",
        "source,target,weight\n0,1,0.5\n1,2\n2,3,1\n,,\n",
        "# Links from lab to field,,\n\nSource,Target,Note\na,b,met; twice\n# c,a\nb,c,#f00\nc,d,",
        "Id,Source,Target,Type,Label,Weight\n9,0,1,Undirected,,1\n8,1,2,Undirected,,1\n7,2,3,,,1",
        "Robot A;Robot B\n1;2\n2;3\n3;4\n",
        '"robot 2", "robot 9"\nrobot 9, robot 10\nrobot 10, robot 11\n',
        "time source target\n20,1,2\n20,2,3\n40,3,4",
        "t i j\n20 1 2\n20 2 3\n40 3 4",
        "i j\nj k\nk l",
        "0 1 0.5\n1 2 2.0\n2 3 1e-3",
        "ada bob 3\nbob cy 1\ncy di 2.5",
        "# Nodes: 4 Edges: 3\n# FromNodeId\tToNodeId\n0\t1\n1\t0\n1\t2\n2\t3\n",  # SNAP
        "% sym unweighted\n% 3 4 4\n1 2 \n2 3 \n3 4 \n",  # KONECT
        "Na Nan\nNan Nao\nNao Nuo",
        f"% from Pajek\n{PAJEK}*Arcs\n*Edges\n1 2 1\n2 3 1\n3 4 1\n",
        "graph [ node [id 1] node [id 2] node [id 3] node [id 4]\n"
        "edge [source 1 target 2] edge [source 2 target 3] edge [source 3 target 4] ]",
    ],
)
def test_files_as_people_save_them(text):
    assert links(text) == PATH


@pytest.mark.parametrize(
    "labels",
    [
        ("Robot #1", "Robot #2", "Robot #3"),
        ("Robot # 1", "Robot # 2", "Robot # 3"),
        ("Team #red", "Team #blue", "Team #green"),
        ("x#1", "x#2", "x#3"),
        ("x 10 %", "x 20 %", "x 30 %"),
        ("x {1}", "x {2}", "x {3}"),
        ('"x # a, b"', '"x # c"', '"x # d"'),
    ],
)
@pytest.mark.parametrize("mark", ",;\t")
@pytest.mark.parametrize("heading", ["", "source,target\n"])
def test_a_label_may_hold_the_signs_of_comments(labels, mark, heading):
    lines = "".join(f"Hub{mark}{label}\n" for label in labels)
    assert links(heading.replace(",", mark) + lines) == STAR


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0 1\n2 3", "no path leads from '0' to '2'"),
        ("0 1\n1 1", "links '1' to itself"),
        ("# nothing", "no links"),
        ("", "no links"),
        ("5 6\n1 2\n2 3\n3 4\n4 5\n5 1\n1 3", "line 1.*counts"),
        ("3 4\n0 1\n1 2\n2 3", "line 1.*counts"),
        ("4 3\n1 2\n2 1\n2 3\n3 2\n3 4\n4 3", "line 1.*counts"),
        ("4\n0 1\n1 2\n2 3", "line 1"),
        ("Our lab\nada bob\nbob cy", "line 1.*title"),
        ("Our lab\nsource,target,weight\na,b,1", "line 1.*above a heading"),
        ("0,1\nada,bob\nbob,cy", "line 1.*name the columns"),
        ("20 1 2\n20 2 3\n40 1 3", "line 1.*time source target"),
        ("20 ada bob\n20 bob cy", "line 1.*time source target"),
        ("ada bob\nsource target\nbob cy", "line 1"),
        ("0 1 1\n1 0 0\n1 0 0", "line 1"),  # a matrix
        (",a,b\na,0,1\nb,1,0", "line 1"),
        ("0 1 2\n1 3\n2\n3", "line 1"),  # lists of neighbours
        ("0 1\n1 2\n2", "line 3"),
        (",0,1\n0,ada,bob\n1,bob,cy", "line 1.*name the columns"),  # pandas' index
        ('"from" "to"\n"1" "a" "b"\n"2" "b" "c"', "line 2"),  # R's row names
        ("robot 1 robot 2\nrobot 2 robot 3", "line 1"),
        ("hub robot 1\nhub robot 2", "line 1"),
        ("0 1 0,5\n1 2 0,5", "line 1"),
        ("1 2\t1\n2 3\t1", "line 1"),
        ("source target weight\na b 1\nb 3", "line 3.*fill every column"),
        ("source,target\nhub,Lovelace, Ada", "line 2.*quote labels"),
        *((f"source,target\na,b\nb,{gap}", "line 3.*lacks") for gap in ("", "NA", "nan", "#N/A")),
        ("a,b\n#N/A,b", "line 2.*lacks a robot"),
        ("a b\nNone b", "line 2.*lacks a robot"),
        ("source,target\n0,1.0\n1,2.0\n0,2.0", "both '1' and '1.0'"),
        ("ada,bob\nAda,cy", "both 'Ada' and 'ada'"),
        ("hub,#1\nhub,#2\n#1,#2", "line 3.*quote the label"),
        ("source,target\nhub,a\n%b,hub", "line 3.*quote the label"),
        ("a,b #first\nb,c", "line 1.*may end in a comment"),
        ('hub,"robot\none",2\n', "line 1.*quote that is not closed"),
        ("a," + "b" * 200_000, "no list of edges"),
        ("\n".join(f"0 {n}" for n in range(1, 1001)), "1,001 robots"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1", "Matrix Market"),
        ("c a path\np edge 3 2\ne 1 2\ne 2 3", "DIMACS"),
        ("% bip unweighted\n1 2\n2 3", "bipartite"),
        ("graph G {\na -- b\n}", "Graphviz"),
        ('{"nodes": []}', "JSON"),
        (f"{PAJEK}*Edgeslist\n1 2 3\n3 4\n2 4", "neighbour list"),
        (f"{PAJEK}*Arcs\n1 2\n2 3\n3 4", "net is directed"),
        (PAJEK.replace("d", "a") + "*Edges\n1 2\n2 3\n3 4", "label of its own"),
        ("*Vertices 4\n", "cannot read net as Pajek"),
        ("<graphml><graph", "cannot read net as GraphML"),
    ],
    ids=lambda value: value[:24],
)
def test_files_that_are_refused(text, words):
    with pytest.raises(lexibot.BadInput, match=words):
        links(text)


@pytest.mark.parametrize("options", [{}, {"data": False}, {"delimiter": ","}, {"delimiter": "\t"}])
@pytest.mark.parametrize(
    "graph", [nx.karate_club_graph(), nx.grid_2d_graph(3, 11), nx.les_miserables_graph()]
)
def test_lists_as_networkx_saves_them(graph, options):
    nx.write_edgelist(graph, "net", **options)
    assert links() == pairs_of(graph)


@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gml, nx.write_pajek])
def test_networkx_reads_its_own_formats(write, monkeypatch):
    graph = nx.florentine_families_graph()
    write(graph, "net")
    assert links() == pairs_of(graph)
    write(nx.DiGraph(graph), "net")
    with pytest.raises(lexibot.BadInput, match="net is directed"):
        links()
    graph.add_node("Pucci")
    write(graph, "net")
    with pytest.raises(lexibot.BadInput, match=r"not connected.*'Pucci'"):
        links()
    monkeypatch.setitem(sys.modules, "networkx", None)
    with pytest.raises(lexibot.LexibotError, match="needs networkx"):
        links()


def test_labels_are_kept_in_the_robots_order():
    links("r10 r2\nr2 r1")
    assert connect("net", None, 0).labels == ["r1", "r2", "r10"]


@pytest.mark.parametrize(
    "labels",
    [
        ("ada", "bob", "cy", "猫"),
        ("Lovelace, A.", "Robot #2", "#3", 'the "fourth"; x'),
        ("(0, 0)", "(0, 1)", "x {1}", "50 %"),
        ("3", "4", "5", "-6"),
    ],
)
def test_exported_links_keep_their_labels(labels):
    frame = pd.DataFrame(pairwise(labels), columns=["source", "target"])
    frame.to_csv("net", index=False, quoting=csv.QUOTE_ALL)
    lexibot.export(lexibot.run("lexicon", topology="net", max_rounds=3), "again.edges", "links")
    first, again = (connect(name, None, 0) for name in ("net", "again.edges"))
    assert ({*again.labels}, again.labels, again.links) == ({*labels}, first.labels, first.links)


@pytest.mark.parametrize("topology", ["star", "net"])
def test_exported_links_of_numbered_robots_are_bare_pairs(topology):
    links("0 1\n0 2")
    run = lexibot.run("lexicon", topology=topology, robots=3, max_rounds=3)
    lexibot.export(run, "again.edges", "links")
    assert Path("again.edges").read_text() == "0 1\n0 2\n"


def test_random_tables_are_never_misread():
    draw = random.Random(1)
    for seed in range(150):
        graph = nx.connected_watts_strogatz_graph(draw.randint(5, 9), 2, 0.5, seed=seed)
        label = draw.choice(["{}", "r{}", "Robot {}", "Robot #{}", "#{}", "{}%", "猫{}"])
        frame = nx.to_pandas_edgelist(nx.relabel_nodes(graph, label.format))
        if draw.random() < 0.5:
            extra = [draw.randint(1, 9) * draw.choice([1, 1, 0.5]) for _ in frame.index]
            frame.insert(draw.choice([0, 2]), "extra", pd.Series(extra))
        heading = draw.random() < 0.5
        frame.to_csv("net", sep=draw.choice(",;\t "), header=heading, index=draw.random() < 0.3)
        try:
            read = links()
        except lexibot.BadInput:
            assert not heading or label == "#{}" or Path("net").read_text("utf-8").startswith(" ")
        else:
            assert read == pairs_of(graph), Path("net").read_text("utf-8")
