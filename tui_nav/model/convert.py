"""From the publisher's files to ours. Every size is taken from the weights."""

import math
from collections.abc import Generator, Iterator
from pathlib import Path

import numpy as np
from numpy.lib.format import dtype_to_descr, write_array_header_1_0

from tui_nav.descriptor import Floats
from tui_nav.model import location, publisher
from tui_nav.model.checkpoint import Checkpoint
from tui_nav.model.graph import FUSED, Graph, quantized
from tui_nav.model.manifest import Manifest
from tui_nav.model.tokenizer import piece_table

HEAD_WIDTH = 64
EPSILON = 1e-6
GELU_DIP = 0.17
TOKEN_TABLE = "text_model.embeddings.token_embedding.weight"
TOKENS_A_STEP = 8000


def convert(source: Path, target: Path) -> Iterator[tuple[int, int]]:
    """Yields how many steps are done, and of how many."""
    weights = Checkpoint(source / publisher.WEIGHTS)
    total = sum(len(_layers(weights, tower)) for tower in ("vision_model", "text_model"))
    total += math.ceil(weights.shape(TOKEN_TABLE)[0] / TOKENS_A_STEP)
    done = 0
    for part in (_image_tower, _text_tower, _token_table):
        for _ in part(weights, target):
            done += 1
            yield done, total
    np.save(target / location.PIECES, piece_table((source / publisher.TOKENIZER).read_bytes()))
    Manifest.write(target, math.exp(weights["logit_scale"][0]), float(weights["logit_bias"][0]))


def _image_tower(weights: Checkpoint, target: Path) -> Iterator[None]:
    """It takes a picture as a grid of patches, with levels from 0 to 255."""
    kernel, bias = _pair(weights, "vision_model.embeddings.patch_embedding")
    positions = weights["vision_model.embeddings.position_embedding.weight"]
    patch, side = kernel.shape[-1], math.isqrt(len(positions))
    kernel = kernel.transpose(0, 2, 3, 1).reshape(len(kernel), -1)
    with (target / location.IMAGE_WEIGHTS).open("wb") as file:
        graph = Graph(file)
        x = graph.op("Reshape", "input", np.array([1, side * side, -1]))
        x = graph.linear(x, kernel / 127.5, positions + bias - kernel.sum(axis=1))
        x = yield from _encoder(graph, weights, "vision_model", x)
        x = _pooled(graph, weights, _norm(graph, weights, "vision_model.post_layernorm", x))
        graph.save(target / location.IMAGE_GRAPH, "input", [side, side, patch, patch, 3], x)


def _text_tower(weights: Checkpoint, target: Path) -> Iterator[None]:
    """It takes the tokens' rows of the table."""
    positions = weights["text_model.embeddings.position_embedding.weight"][None]
    with (target / location.TEXT_WEIGHTS).open("wb") as file:
        graph = Graph(file)
        x = yield from _encoder(graph, weights, "text_model", graph.op("Add", "input", positions))
        x = graph.op("Gather", x, np.array(-1), axis=1)
        x = _norm(graph, weights, "text_model.final_layer_norm", x)
        x = graph.linear(x, *_pair(weights, "text_model.head"))
        graph.save(target / location.TEXT_GRAPH, "input", list(positions.shape[1:]), x)


def _token_table(weights: Checkpoint, target: Path) -> Iterator[None]:
    count, width = weights.shape(TOKEN_TABLE)
    record = np.dtype([("steps", "i1", width), ("scale", "<f4")])
    with (target / location.TOKENS).open("wb") as file:
        header = {"descr": dtype_to_descr(record), "fortran_order": False, "shape": (count,)}
        write_array_header_1_0(file, header)
        for start in range(0, count, TOKENS_A_STEP):
            rows = weights.rows(TOKEN_TABLE, slice(start, start + TOKENS_A_STEP))
            records = np.empty(len(rows), record)
            records["steps"], records["scale"] = quantized(rows, 127)
            file.write(records.tobytes())
            yield


def _encoder(graph: Graph, weights: Checkpoint, tower: str, x: str) -> Generator[None, None, str]:
    for layer in _layers(weights, tower):
        x = graph.op("Add", x, _attention(graph, weights, layer, x))
        x = graph.op("Add", x, _perceptron(graph, weights, layer, x))
        yield
    return x


def _attention(graph: Graph, weights: Checkpoint, layer: str, x: str) -> str:
    matrices, biases = zip(
        *(_pair(weights, f"{layer}.self_attn.{name}_proj") for name in "qkv"), strict=True
    )
    x = _norm(graph, weights, f"{layer}.layer_norm1", x)
    projections = graph.int8_products(x, *matrices)
    heads = len(biases[0]) // HEAD_WIDTH
    x = graph.op(
        "MultiHeadAttention", *projections, np.concatenate(biases), num_heads=heads, domain=FUSED
    )
    out, bias = _pair(weights, f"{layer}.self_attn.out_proj")
    return graph.op("Add", *graph.int8_products(x, out), bias)


def _perceptron(graph: Graph, weights: Checkpoint, layer: str, x: str) -> str:
    up, up_bias = _pair(weights, f"{layer}.mlp.fc1")
    down, down_bias = _pair(weights, f"{layer}.mlp.fc2")
    x = _norm(graph, weights, f"{layer}.layer_norm2", x)
    x = graph.op("FastGelu", *graph.int8_products(x, up), up_bias, domain=FUSED)
    return graph.op("Add", *graph.int8_products(x, down, dip=GELU_DIP), down_bias)


def _pooled(graph: Graph, weights: Checkpoint, x: str) -> str:
    """Attention with one fixed query. That is folded into the keys' weights, and the tokens are
    averaged before they become values, so no token is projected."""
    head = "vision_model.head"
    probe = weights[f"{head}.probe"].ravel()
    width = len(probe)
    matrices = weights[f"{head}.attention.in_proj_weight"].reshape(3, -1, HEAD_WIDTH, width)
    biases = weights[f"{head}.attention.in_proj_bias"].reshape(3, -1, 1, HEAD_WIDTH)
    queries = ((matrices[0] @ probe)[:, None] + biases[0]) / math.sqrt(HEAD_WIDTH)
    scores = graph.op("MatMul", x, (queries @ matrices[1])[:, 0].T)
    shares = graph.op("Softmax", graph.op("Transpose", scores, perm=[2, 0, 1]))
    values = graph.op("MatMul", graph.op("MatMul", shares, x), matrices[2].transpose(0, 2, 1))
    x = graph.op("Reshape", graph.op("Add", values, biases[2]), np.array([1, width]))
    x = graph.linear(x, *_pair(weights, f"{head}.attention.out_proj"))
    y = _norm(graph, weights, f"{head}.layernorm", x)
    y = graph.op("FastGelu", graph.linear(y, *_pair(weights, f"{head}.mlp.fc1")), domain=FUSED)
    return graph.op("Add", x, graph.linear(y, *_pair(weights, f"{head}.mlp.fc2")))


def _norm(graph: Graph, weights: Checkpoint, name: str, x: str) -> str:
    return graph.op("LayerNormalization", x, *_pair(weights, name), epsilon=EPSILON)


def _pair(weights: Checkpoint, name: str) -> tuple[Floats, Floats]:
    return weights[f"{name}.weight"], weights[f"{name}.bias"]


def _layers(weights: Checkpoint, tower: str) -> list[str]:
    layers: list[str] = []
    while f"{(layer := f'{tower}.encoder.layers.{len(layers)}')}.mlp.fc1.bias" in weights:
        layers.append(layer)
    return layers
