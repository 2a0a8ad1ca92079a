"""The image tower's graph, run by PyTorch on many pictures at once.

It follows the installed graph operator by operator, so it needs no other files and cannot drift
from what the processor computes. Only the rounding of activations to 8 bits is left out.
"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor
from torch.nn import functional

from tui_nav.descriptor import Floats


class TorchGraph:
    def __init__(self, path: Path, device: str) -> None:
        graph, self._device = onnx.load(path).graph, device
        self._constants: dict[str, Any] = {}
        for constant in graph.initializer:
            array = onnx.numpy_helper.to_array(constant)
            is_size = array.dtype == np.int64
            self._constants[constant.name] = (
                array.tolist() if is_size else torch.tensor(array, device=device).float()
            )
        self._steps = [
            (
                _OPERATORS[node.op_type],
                list(node.input),
                {it.name: onnx.helper.get_attribute_value(it) for it in node.attribute},
                node.output[-1],
            )
            for node in graph.node
        ]
        self._last_uses = {name: at for at, node in enumerate(graph.node) for name in node.input}
        self._output = graph.output[0].name

    def __call__(self, inputs: Floats) -> Floats:
        """A unit vector for each input."""
        with torch.no_grad():
            vectors = torch.vmap(self._run)(torch.tensor(inputs, device=self._device))
            return np.asarray(functional.normalize(vectors.flatten(1)).cpu().numpy())

    def _run(self, input: Tensor) -> Tensor:
        values = {**self._constants, "input": input}
        for at, (operator, names, attributes, result) in enumerate(self._steps):
            values[result] = operator(*map(values.get, names), **attributes)
            for name in names:
                if self._last_uses[name] == at:
                    values.pop(name, None)
        return values[self._output]


def _attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    biases: Tensor,
    _: None = None,
    leanings: Any = 0,
    *,
    num_heads: int,
) -> Tensor:
    query, key, value = (
        (it + bias).unflatten(-1, (num_heads, -1)).transpose(1, 2)
        for it, bias in zip((query, key, value), biases.chunk(3), strict=True)
    )
    scores = query @ key.transpose(2, 3) / math.sqrt(query.shape[-1]) + leanings
    return (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)


def _first_largest(x: Tensor, axis: int) -> Tensor:
    places = torch.ones_like(x).cumsum(axis) - 1
    return (places == x.argmax(axis, keepdim=True)).float()


_OPERATORS: dict[str, Callable[..., Tensor | torch.Size]] = {
    "Abs": torch.abs,
    "Add": torch.add,
    "Div": torch.div,
    "Expand": lambda x, shape: x.expand(shape),
    "FastGelu": lambda x, bias=0: functional.gelu(x + bias, approximate="tanh"),
    "Gather": lambda x, places, axis: x.index_select(axis, places),
    "Gemm": lambda a, b, **_: a @ b.T,
    "Greater": torch.gt,
    "Hardmax": _first_largest,
    "LayerNormalization": lambda x, weight, bias, epsilon: functional.layer_norm(
        x, weight.shape, weight, bias, epsilon
    ),
    "Log": torch.log,
    "LpNormalization": lambda x: functional.normalize(x, dim=-1),
    "MatMul": torch.matmul,
    "MatMulIntegerToFloat": lambda x, steps, step, scales, _: x @ steps * (step * scales),
    "Max": torch.maximum,
    "Mul": torch.mul,
    "MultiHeadAttention": _attention,
    "Neg": torch.neg,
    "QuantizeLinear": lambda x, steps, _, axis: x / steps[:, None],
    "Reciprocal": torch.reciprocal,
    "ReduceL2": lambda x, axes: torch.linalg.vector_norm(x, dim=axes, keepdim=True),
    "ReduceMax": lambda x, axes: x.amax(axes, keepdim=True),
    "ReduceMin": lambda x, axes, keepdims: x.amin(axes, keepdim=bool(keepdims)),
    "Reshape": torch.reshape,
    "Shape": lambda x: x.shape,
    "Softmax": lambda x: x.softmax(-1),
    "Sqrt": torch.sqrt,
    "Sub": torch.sub,
    "TopK": lambda x, count: x.topk(count[0]).indices,
    "Transpose": lambda x, perm: x.permute(perm),
    "Where": torch.where,
}
