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
# Without VNNI, x86 sums pairs of products in 16 bits. 2 × 255 × 64 just fits, so that with weights
# of this size nothing saturates, and every processor gives the same vectors.
WEIGHT_STEPS = 64


def quantized(rows: Floats, steps: int) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers up to `steps`, and the scale of each row."""
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-12) / steps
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

    def int8_linear(self, x: str, weight: Floats, bias: Floats) -> str:
        """For tokens that are all of about one size."""
        steps, scales = quantized(weight, WEIGHT_STEPS)
        return self.op("DynamicQuantizeMatMul", x, steps.T, scales, "", bias, domain=FUSED)

    def int8_products(self, x: str, *weights: Floats, dip: float | None = None) -> list[str]:
        """Each token is divided by its own largest value first, or the few that are huge would
        leave the others no precision. With a `dip`, no value is further below zero than that."""
        largest = self.op("ReduceMax", x if dip else self.op("Abs", x), axes=[-1])
        largest = self.op("Max", largest, np.array(dip or 1e-6, np.float32))
        x = self.op("Mul", x, self.op("Reciprocal", largest))
        products = [
            self.op("DynamicQuantizeMatMul", x, steps.T, scales, domain=FUSED)
            for steps, scales in (quantized(weight, WEIGHT_STEPS) for weight in weights)
        ]
        return [self.op("Mul", product, largest) for product in products]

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
