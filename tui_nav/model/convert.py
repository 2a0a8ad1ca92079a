"""From the publisher's files to ours. Every size is taken from the weights."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.lib.format import dtype_to_descr, write_array_header_1_0

from tui_nav.model import location, merging, publisher
from tui_nav.model.balance import EPSILON, HEAD_WIDTH, Affine, Layer, balanced, noise_pictures
from tui_nav.model.checkpoint import Checkpoint
from tui_nav.model.graph import FUSED, Graph, Value, quantized
from tui_nav.model.manifest import Manifest
from tui_nav.model.tokenizer import piece_table

LAYER_NAMES = [
    "layer_norm1",
    *(f"self_attn.{name}_proj" for name in ("q", "k", "v", "out")),
    "layer_norm2",
    "mlp.fc1",
    "mlp.fc2",
]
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
    patches = noise_pictures(side * patch).reshape(-1, side, patch, side, patch, 3).swapaxes(2, 3)
    samples = patches.reshape(len(patches), side * side, -1) @ kernel.T + bias + positions
    with (target / location.IMAGE_WEIGHTS).open("wb") as file:
        graph = Graph(file)
        x = graph.op("Reshape", "input", np.array([1, side * side, -1]))
        x = graph.linear(x, kernel / 127.5, positions + bias - kernel.sum(axis=1))
        count, left = len(positions), round(merging.SHARE_LEFT * len(positions))
        sizes = leanings = None
        for number, layer in enumerate(_read_layers(weights, "vision_model")):
            layer, samples = balanced(layer, samples)
            x = graph.op("Add", x, _attention(graph, layer, x, leanings))
            if number == merging.LAYER:
                x, sizes = merging.merged(graph, x, _norm(graph, layer.second_norm, x), count, left)
                leanings = graph.op("Expand", graph.op("Log", sizes), np.array([1, 1, left, left]))
            x = graph.op("Add", x, _perceptron(graph, layer, x))
            yield
        x = _norm(graph, _pair(weights, "vision_model.post_layernorm"), x)
        x = _pooled(graph, weights, x, sizes)
        graph.save(target / location.IMAGE_GRAPH, "input", [side, side, patch, patch, 3], x)


def _text_tower(weights: Checkpoint, target: Path) -> Iterator[None]:
    """It takes the tokens' rows of the table."""
    positions = weights["text_model.embeddings.position_embedding.weight"][None]
    with (target / location.TEXT_WEIGHTS).open("wb") as file:
        graph = Graph(file)
        x = graph.op("Add", "input", positions)
        for layer in _read_layers(weights, "text_model"):
            x = graph.op("Add", x, _attention(graph, layer, x))
            x = graph.op("Add", x, _perceptron(graph, layer, x))
            yield
        x = graph.op("Gather", x, np.array(-1), axis=1)
        x = _norm(graph, _pair(weights, "text_model.final_layer_norm"), x)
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
            records["steps"], records["scale"] = quantized(rows)
            file.write(records.tobytes())
            yield


def _read_layers(weights: Checkpoint, tower: str) -> Iterator[Layer]:
    for name in _layers(weights, tower):
        yield Layer(*(_pair(weights, f"{name}.{it}") for it in LAYER_NAMES))


def _attention(graph: Graph, layer: Layer, x: str, leanings: str | None = None) -> str:
    """The `leanings` are added to the scores."""
    matrices, biases = zip(layer.query, layer.key, layer.value, strict=True)
    projections = graph.int8_products(_norm(graph, layer.first_norm, x), *matrices)
    inputs: list[Value] = [*projections, np.concatenate(biases)]
    if leanings:
        inputs += "", leanings
    heads = len(biases[0]) // HEAD_WIDTH
    x = graph.op("MultiHeadAttention", *inputs, num_heads=heads, domain=FUSED)
    [x] = graph.int8_products(x, layer.out.weight)
    return graph.op("Add", x, layer.out.bias)


def _perceptron(graph: Graph, layer: Layer, x: str) -> str:
    [x] = graph.int8_products(_norm(graph, layer.second_norm, x), layer.up.weight)
    x = graph.op("FastGelu", x, layer.up.bias, domain=FUSED)
    [x] = graph.int8_products(x, layer.down.weight, dip=GELU_DIP)
    return graph.op("Add", x, layer.down.bias)


def _pooled(graph: Graph, weights: Checkpoint, x: str, sizes: str | None) -> str:
    """Attention with one fixed query. That is folded into the keys' weights, and the tokens are
    averaged before they become values, so no token is projected."""
    head = "vision_model.head"
    probe = weights[f"{head}.probe"].ravel()
    width = len(probe)
    matrices = weights[f"{head}.attention.in_proj_weight"].reshape(3, -1, HEAD_WIDTH, width)
    biases = weights[f"{head}.attention.in_proj_bias"].reshape(3, -1, 1, HEAD_WIDTH)
    queries = ((matrices[0] @ probe)[:, None] + biases[0]) / math.sqrt(HEAD_WIDTH)
    scores = graph.op("MatMul", x, (queries @ matrices[1])[:, 0].T)
    scores = graph.op("Transpose", scores, perm=[2, 0, 1])
    shares = graph.op(
        "Softmax", graph.op("Add", scores, graph.op("Log", sizes)) if sizes else scores
    )
    values = graph.op("MatMul", graph.op("MatMul", shares, x), matrices[2].transpose(0, 2, 1))
    x = graph.op("Reshape", graph.op("Add", values, biases[2]), np.array([1, width]))
    x = graph.linear(x, *_pair(weights, f"{head}.attention.out_proj"))
    y = _norm(graph, _pair(weights, f"{head}.layernorm"), x)
    y = graph.op("FastGelu", graph.linear(y, *_pair(weights, f"{head}.mlp.fc1")), domain=FUSED)
    return graph.op("Add", x, graph.linear(y, *_pair(weights, f"{head}.mlp.fc2")))


def _norm(graph: Graph, norm: Affine, x: str) -> str:
    return graph.op("LayerNormalization", x, *norm, epsilon=EPSILON)


def _pair(weights: Checkpoint, name: str) -> Affine:
    return Affine(weights[f"{name}.weight"], weights[f"{name}.bias"])


def _layers(weights: Checkpoint, tower: str) -> list[str]:
    layers: list[str] = []
    while f"{(layer := f'{tower}.encoder.layers.{len(layers)}')}.mlp.fc1.bias" in weights:
        layers.append(layer)
    return layers
