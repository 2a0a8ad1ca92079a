"""Merging a picture's most alike tokens, so that the later layers have fewer to work on.

A merged token is the mean of its patches, and counts in attention as often as it has patches.
"""

import numpy as np

from tui_nav.model.graph import Graph

# The share of all tokens that is left, from the perceptron of these layers on. The huge tokens
# arise in layer 5, and merging before that costs more quality for the time that it saves.
SHARES_LEFT = {6: 120 / 196, 7: 96 / 196}


def merged(
    graph: Graph, x: str, looks: str, sizes: str | None, count: int, left: int
) -> tuple[str, str]:
    """Of `count` tokens `x`, `left` ones, and the patches in each. Their `looks` are compared."""
    op, patches = graph.op, sizes or np.ones(count, np.float32)
    units = op("LpNormalization", op("Reshape", looks, np.array([count, -1])))
    # Each is nearest to itself, even among equals.
    distances = op("Sub", 1 - np.eye(count, dtype=np.float32), op("Gemm", units, units, transB=1))

    # The few huge tokens hold what the picture as a whole shows, and must stay as they are.
    lengths = op("Reshape", op("ReduceL2", x, axes=[-1]), np.array([count]))
    tie_breakers = 1 + np.arange(count, dtype=np.float32) / 1e5
    weights = op("Sqrt", op("Mul", op("Mul", lengths, patches), tie_breakers))
    lightness = op("Reciprocal", weights)
    of_row = op("Reshape", lightness, np.array([count, 1]))
    # As in Ward's method. A token can only join a heavier one, so one of each crowd stays.
    costs = op("Div", distances, op("Add", of_row, lightness))
    costs = op("Where", op("Greater", of_row, lightness), costs, np.array(1e9, np.float32))
    kept = graph.largest(op("ReduceMin", costs, axes=[-1], keepdims=0), left)

    nearest = op("Hardmax", op("Neg", op("Gather", distances, kept, axis=0)), axis=0)
    members = op("Mul", nearest, patches)
    totals = op("MatMul", members, np.ones((count, 1), np.float32))
    return op("MatMul", op("Div", members, totals), x), op("Reshape", totals, np.array([left]))
