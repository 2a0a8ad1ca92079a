"""Merging a picture's most alike tokens, so that the later layers have fewer to work on.

A merged token is the mean of its patches, and counts in attention as often as it has patches.
"""

import numpy as np

from tui_nav.model.graph import Graph

# Before the perceptron of this layer. The huge tokens arise in the one before it, and merging
# earlier or later costs more quality for the time that it saves.
LAYER = 6
SHARE_LEFT = 132 / 196


def merged(graph: Graph, x: str, looks: str, count: int, left: int) -> tuple[str, str]:
    """Of `count` tokens `x`, `left` ones, and the patches in each. Their `looks` are compared."""
    op = graph.op
    units = op("LpNormalization", op("Reshape", looks, np.array([count, -1])))
    # Each is nearest to itself, even among equals.
    distances = op("Sub", 1 - np.eye(count, dtype=np.float32), op("Gemm", units, units, transB=1))

    # The few huge tokens hold what the picture as a whole shows, and must stay as they are.
    lengths = op("Reshape", op("ReduceL2", x, axes=[-1]), np.array([count]))
    tie_breakers = 1 + np.arange(count, dtype=np.float32) / 1e5
    weights = op("Sqrt", op("Mul", lengths, tie_breakers))
    lightness = op("Reciprocal", weights)
    of_row = op("Reshape", lightness, np.array([count, 1]))
    # As in Ward's method. A token can only join a heavier one, so one of each crowd stays.
    costs = op("Div", distances, op("Add", of_row, lightness))
    costs = op("Where", op("Greater", of_row, lightness), costs, np.array(1e9, np.float32))
    kept = graph.largest(op("ReduceMin", costs, axes=[-1], keepdims=0), left)

    members = op("Hardmax", op("Neg", op("Gather", distances, kept, axis=0)), axis=0)
    totals = op("MatMul", members, np.ones((count, 1), np.float32))
    return op("MatMul", op("Div", members, totals), x), op("Reshape", totals, np.array([left]))
