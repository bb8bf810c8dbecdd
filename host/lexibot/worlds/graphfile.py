"""Reads a network from a file: a list of edges, or a format that networkx knows."""

import csv
import io
import re
from typing import Any

from lexibot.errors import BadInput
from lexibot.util.extras import require
from lexibot.util.files import read_text
from lexibot.worlds.edgelist import parse_edges

MAX_BYTES = 50_000_000  # more than the largest team's every link, with labels and attributes

# Each format's own keyword, at the start of a line
_FOR_NETWORKX = {"GraphML": r".*<graphml\b", "GML": r"graph\s*\[", "Pajek": r"\*vertices\s"}
_UNREAD = {
    "Matrix Market": r"%%MatrixMarket",
    "DIMACS": r"p \w+ +\d+ +\d+",
    "KONECT's bipartite": r"% bip\b",  # its two columns number different nodes alike
    "Pajek's neighbour list": r"\*(edges|arcs)list",
    "Graphviz": r"(strict )?(di)?graph\b.*\{",
    "GEXF": r".*<gexf\b",
    "JSON": r'\A\s*(\{\s*"|\[\s*[\[{])',
}


def read_graph(path: str) -> Any:
    """Return the file's pairs of labels, its `Recording`, or its networkx graph."""
    text = read_text(path, "the network", MAX_BYTES)
    for format, keyword in (_UNREAD | _FOR_NETWORKX).items():
        if not re.search(rf"^[ \t]*{keyword}", text, re.MULTILINE | re.IGNORECASE):
            continue
        if format in _UNREAD:
            raise BadInput(
                f"{path} is in {format} format, which Lexibot does not read; save it with two"
                " robots a line, or as GraphML, GML or Pajek"
            )
        networkx = require("networkx", "graphs")
        try:
            return _parse(networkx, format, text)
        except Exception as error:  # its parsers raise whatever they run into
            reason = " ".join(str(error).split()) or "it ends too soon"
            raise BadInput(
                f"networkx cannot read {path} as {format}: {reason:.200}; save it again, or with"
                " two robots a line"
            ) from None
    try:
        return parse_edges(text, path)
    except csv.Error as error:
        raise BadInput(f"{path} is no list of edges: {error}; write two robots a line") from None


def _parse(networkx: Any, format: str, text: str) -> Any:
    if format == "GraphML":
        return networkx.read_graphml(io.StringIO(text))
    if format == "GML":
        graph = networkx.parse_gml(text, label=None)  # a label is optional, and may be repeated
        labels = dict(graph.nodes(data="label"))
        named = len({*labels.values()} - {None}) == len(graph)
        return networkx.relabel_nodes(graph, labels) if named else graph
    # Pajek writes an empty section of arcs even in an undirected graph.
    text = re.sub(r"(?im)^%.*\n|^\*arcs\s*(?=^\*|\Z)", "", text)
    graph = networkx.parse_pajek(text)
    if not re.search(rf"(?i)\*vertices\s+{len(graph)}\b", text):
        raise ValueError("every vertex needs one line, and a label of its own")
    return graph
