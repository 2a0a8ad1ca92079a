"""An ONNX graph under construction, in the fused operators that onnxruntime runs as they are."""

from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from tui_nav.descriptor import Floats

Value = str | NDArray[Any]  # the name of a result, or a constant

FUSED = "com.microsoft"
ALIGNMENT = 4096
ZERO_OVER_DIP = 37  # of the 256 levels, so many lie below zero


def quantized(rows: Floats, *, in_pairs: bool = False) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers up to 127, and the scale of each row.

    Without VNNI, x86 sums each pair of products in 16 bits. `in_pairs`, two neighbors add up to
    128 at most, so that nothing saturates, and every processor gives the same vectors.
    """
    largest = np.abs(rows).max(axis=1)
    if in_pairs:
        largest = np.maximum(largest, np.abs(rows[:, ::2] + rows[:, 1::2]).max(axis=1))
    scales = np.maximum(largest, 1e-12) / 127
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class Graph:
    """Large constants go straight to a file of their own, which the runtime maps."""

    def __init__(self, weights: IO[bytes]) -> None:
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: Value, **attributes: Any) -> str:
        names = [it if isinstance(it, str) else self._constant(it) for it in inputs]
        result = f"r{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def largest(self, x: str, count: int) -> str:
        """The places of so many of a vector's values."""
        places = f"{self.op('TopK', x, np.array([count]))}-places"
        self._nodes[-1].output.append(places)
        return places

    def linear(self, x: Value, weight: Floats, bias: Floats) -> str:
        return self.op("Add", self.op("MatMul", x, weight.T), bias)

    def int8_products(self, x: str, *weights: Floats, dip: float | None = None) -> list[str]:
        """Each token has a scale of its own, or the few that are huge would leave the others no
        precision. With a `dip`, no value is further below zero than that."""
        op, zero = self.op, np.array(ZERO_OVER_DIP if dip else 128, np.uint8)
        largest = op("ReduceMax", x if dip else op("Abs", x), axes=[-1])
        step = op("Mul", largest, np.array(1 / (255 - zero), np.float32))
        step = op("Max", step, np.array((dip or 1e-6) / zero, np.float32))
        flat = op("Reshape", step, np.array([-1]))
        levels = op("QuantizeLinear", x, flat, op("Expand", zero, op("Shape", flat)), axis=1)
        one = np.array(1, np.float32)
        products = [
            op("MatMulIntegerToFloat", levels, steps.T, one, scales, zero, domain=FUSED)
            for steps, scales in (quantized(weight, in_pairs=True) for weight in weights)
        ]
        return [op("Mul", product, step) for product in products]

    def save(self, path: Path, input: str, shape: list[int], output: str) -> None:
        graph = helper.make_graph(
            self._nodes,
            path.stem,
            [helper.make_tensor_value_info(input, TensorProto.FLOAT, shape)],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self._constants,
        )
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        path.write_bytes(model.SerializeToString())

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self._constants)}"
        if array.nbytes < 8 * ALIGNMENT:
            tensor = numpy_helper.from_array(array, name)
        else:
            self._weights.write(bytes(-self._weights.tell() % ALIGNMENT))
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            tensor = TensorProto(
                name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL
            )
            place = Path(self._weights.name).name, self._weights.tell(), array.nbytes
            for key, value in zip(("location", "offset", "length"), place, strict=True):
                tensor.external_data.add(key=key, value=str(value))
            self._weights.write(array.tobytes())
        self._constants.append(tensor)
        return name
