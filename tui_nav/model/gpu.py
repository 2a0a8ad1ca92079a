"""When a process has a CUDA GPU compute its subjects. Any failure leaves them to the processor."""

from __future__ import annotations

import os
import socket
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tui_nav.descriptor import Floats
from tui_nav.log import logger

if TYPE_CHECKING:
    from tui_nav.model.torch_graph import TorchGraph

DEVICE = "cuda"
DRIVER_FILES = "/dev/nvidiactl", "/dev/dxg"  # the second is that of WSL
PATIENCE = 64  # pictures, which take the processor about as long as PyTorch takes to start
# Each process needs its own copy of the model there, and others may need the GPU too.
MOST_PROCESSES = 4


def is_present() -> bool:
    """As far as can be told without loading anything."""
    return (
        any(map(os.path.exists, DRIVER_FILES))
        and os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1")
        and find_spec("torch") is not None
    )


class Gpu:
    def __init__(self, graph: Path) -> None:
        self._path = graph
        self._asked = 0
        self._graph: TorchGraph | None = None
        self._seat: socket.socket | None = None

    def __call__(self, inputs: Sequence[Floats]) -> Floats | None:
        """Unit vectors, unless the processor has to compute them."""
        if len(inputs) < 2:  # such as an example, in the process that the user waits for
            return None
        before, self._asked = self._asked, self._asked + len(inputs)
        try:
            if before <= PATIENCE < self._asked and is_present() and (seat := _seat()):
                self._seat = seat
                from tui_nav.model.torch_graph import TorchGraph

                self._graph = TorchGraph(self._path, DEVICE)
                logger.info("Subjects are computed on the GPU")
            if self._graph:
                return np.asarray_chkfinite(self._graph(np.stack(inputs)))
        except Exception:  # a build without CUDA, an old driver, or a GPU that is full
            logger.exception("The GPU failed, so the processor computes the subjects")
            self._graph = None
            if self._seat:
                self._seat.close()
        return None


def _seat() -> socket.socket | None:
    """A name that only one process can hold. It leaves no file, and takes no connections."""
    seat = socket.socket(socket.AF_UNIX)
    for number in range(MOST_PROCESSES):
        with suppress(OSError):
            seat.bind(f"\0tui-nav-gpu-{os.getuid()}-{number}")
            return seat
    seat.close()
    return None
