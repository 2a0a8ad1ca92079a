"""Pictures and phrases to unit vectors in one space. Any thread may call the towers."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tui_nav.descriptor import SUBJECT_WIDTH, Floats
from tui_nav.errors import ModelError
from tui_nav.model import location
from tui_nav.model.manifest import Manifest, damaged
from tui_nav.model.tokenizer import Tokenizer

if TYPE_CHECKING:
    from PIL.Image import Image


class _Session:
    """One input at a time, on the calling thread, so no vector depends on what else is asked."""

    def __init__(self, graph: Path, *, packing: bool) -> None:
        # Unless this is set before it is imported, the runtime reports to its maker.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        try:
            import onnxruntime
        except ImportError as error:
            cause = location.cause_of(error)
            raise ModelError(f"onnxruntime does not load ({cause}): install it again") from error

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.add_session_config_entry("session.disable_prepacking", str(int(not packing)))
        try:
            self._session = onnxruntime.InferenceSession(
                graph, options, ["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:  # the runtime's errors have no other base in common
            raise ModelError(
                f"cannot load the model in {graph.parents[1]} ({location.cause_of(error)}): "
                "run `tui-nav model install`"
            ) from error
        self.shape: list[int] = self._session.get_inputs()[0].shape

    def __call__(self, input: Floats) -> Floats:
        vector: Floats = self._session.run(None, {"input": input})[0].ravel()
        return vector / np.linalg.norm(vector)


class ImageTower:
    def __init__(self, folder: Path) -> None:
        from tui_nav.model.gpu import Gpu

        # Its vectors are stored, so damage to it would outlast a repair.
        Manifest.read(folder, verifying=[location.IMAGE_GRAPH, location.IMAGE_WEIGHTS])
        self._session = _Session(folder / location.IMAGE_GRAPH, packing=True)
        self._gpu = Gpu(folder / location.IMAGE_GRAPH)
        self._side, _, self._patch, *_ = self._session.shape
        self.edge = self._side * self._patch

    def __call__(self, pictures: Sequence[Image]) -> Floats:
        """A row for each RGB picture, of any size."""
        return self.vectors([self.patches(picture) for picture in pictures])

    def vectors(self, inputs: Sequence[Floats]) -> Floats:
        """A row for the `patches` of each picture."""
        vectors = self._gpu(inputs)
        return _stacked([self._session(it) for it in inputs]) if vectors is None else vectors

    def patches(self, picture: Image) -> Floats:
        from PIL.Image import Resampling

        square = np.asarray(picture.resize((self.edge, self.edge), Resampling.BILINEAR))
        grid = square.reshape(self._side, self._patch, self._side, self._patch, 3)
        return grid.swapaxes(1, 2).astype(np.float32, order="C")


class TextTower:
    def __init__(self, folder: Path) -> None:
        self._manifest = Manifest.read(folder)
        try:
            self._tokenizer = Tokenizer(folder / location.PIECES)
            self._table = np.load(folder / location.TOKENS, mmap_mode="r")
        except ValueError as error:
            raise damaged(folder) from error
        except OSError as error:
            raise location.cannot_read(folder.parent, error) from error
        # Packing the weights would take longer than it saves on a few phrases.
        self._session = _Session(folder / location.TEXT_GRAPH, packing=False)
        self._vector = lru_cache(maxsize=256)(self._encode)

    def __call__(self, phrases: Sequence[str]) -> Floats:
        """A row for each phrase. Recent ones are remembered."""
        return _stacked([self._vector(tuple(self.tokens(phrase))) for phrase in phrases])

    def tokens(self, phrase: str) -> list[int]:
        return self._tokenizer(phrase, self._session.shape[0])

    def fit(self, cosines: Floats) -> Floats:
        """The model's own probability that a phrase is the caption of a picture."""
        logits = cosines * self._manifest.logit_scale + self._manifest.logit_bias
        return np.asarray(1 / (1 + np.exp(-logits.clip(min=-80))), np.float32)

    def _encode(self, tokens: tuple[int, ...]) -> Floats:
        rows = self._table[list(tokens)]
        return self._session(rows["steps"] * rows["scale"][:, None])


def image_tower() -> ImageTower:
    """Loaded once a process."""
    return _image_tower(location.require_model())


def text_tower() -> TextTower:
    """Loaded once a process."""
    return _text_tower(location.require_model())


_image_tower = lru_cache(maxsize=1)(ImageTower)
_text_tower = lru_cache(maxsize=1)(TextTower)


def _stacked(vectors: list[Floats]) -> Floats:
    return np.array(vectors, np.float32).reshape(-1, SUBJECT_WIDTH)
