"""Rewriting a layer of the image tower so that it computes the same, but survives int8 better.

A few channels of its activations are far larger than the rest, or far from zero, and use up the
256 levels; smooth pictures suffer most. So each is centered and scaled where it is made, and the
weights that read it make up for that. Their sizes are measured on pictures of noise.
"""

import math
from typing import NamedTuple

import numpy as np

from tui_nav.descriptor import Floats

HEAD_WIDTH = 64
EPSILON = 1e-6
# How fast the noise fades with its frequency: from grain, over photos, to a blur.
SLOPES = (0.8, 1.2, 1.6, 2.0, 2.4, 3.0)


class Affine(NamedTuple):
    """Of a linear map or a norm. The first axis of the weight is that of the output."""

    weight: Floats
    bias: Floats


class Layer(NamedTuple):
    first_norm: Affine
    query: Affine
    key: Affine
    value: Affine
    out: Affine
    second_norm: Affine
    up: Affine
    down: Affine


def noise_pictures(edge: int) -> Floats:
    """(n, edge, edge, 3), with levels from -1 to 1."""
    random, pictures = np.random.default_rng(0), []
    frequencies = np.hypot(np.fft.fftfreq(edge)[:, None], np.fft.rfftfreq(edge)).clip(1 / edge)
    for slope in SLOPES:
        white = np.fft.rfft2(random.standard_normal((4, edge, edge)))
        planes = np.fft.irfft2(white / frequencies**slope, (edge, edge))
        picture = planes[0] + planes[1:] / 2
        pictures.append(picture.transpose(1, 2, 0) / picture.std() / 2)
    return np.array(pictures, np.float32).clip(-1, 1)


def balanced(layer: Layer, x: Floats) -> tuple[Layer, Floats]:
    """The layer as it suits these tokens, and what it makes of them."""
    normed = _norm(layer.first_norm, x)
    attended = _attend(*(_linear(it, normed) for it in (layer.query, layer.key, layer.value)))
    first_norm, query, key, value = _shifted(
        normed, layer.first_norm, layer.query, layer.key, layer.value
    )
    value, out = _shifted(attended, value, layer.out)  # attention only averages the values
    x = x + _linear(layer.out, attended)
    normed = _norm(layer.second_norm, x)
    second_norm, up = _shifted(normed, layer.second_norm, layer.up)
    x = x + _linear(layer.down, _gelu(_linear(layer.up, normed)))
    return Layer(first_norm, query, key, value, out, second_norm, up, layer.down), x


def _shifted(x: Floats, maker: Affine, *readers: Affine) -> list[Affine]:
    """Afterwards a channel is as large in the activations as in the weights that read it."""
    mean, spread = x.mean(axis=(0, 1)), x.std(axis=(0, 1))
    weights = np.concatenate([reader.weight for reader in readers])
    scales = np.sqrt((spread + EPSILON) / (weights.std(axis=0) + EPSILON))
    return [
        Affine((maker.weight.T / scales).T, (maker.bias - mean) / scales),
        *(Affine(weight * scales, bias + weight @ mean) for weight, bias in readers),
    ]


def _linear(map: Affine, x: Floats) -> Floats:
    return np.asarray(x @ map.weight.T + map.bias)


def _norm(norm: Affine, x: Floats) -> Floats:
    x = (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + EPSILON)
    return np.asarray(x * norm.weight + norm.bias)


def _gelu(x: Floats) -> Floats:
    return np.asarray(x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x))))


def _attend(*projections: Floats) -> Floats:
    shape = projections[0].shape
    query, key, value = (
        it.reshape(*shape[:2], -1, HEAD_WIDTH).swapaxes(1, 2) for it in projections
    )
    scores = query @ key.swapaxes(2, 3) / math.sqrt(HEAD_WIDTH)
    shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares /= shares.sum(axis=-1, keepdims=True)
    return np.asarray((shares @ value).swapaxes(1, 2).reshape(shape))
