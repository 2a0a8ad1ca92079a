"""Merged tokens, and the GPU's path. PyTorch runs that on the processor here."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests import tiny_model as tiny
from tui_nav.model import gpu, merging, publisher
from tui_nav.model.convert import convert
from tui_nav.model.towers import ImageTower

POSITIONS = "vision_model.embeddings.position_embedding.weight"


def mosaic(seed):
    """Of four kinds of patch, one of them common."""
    random = np.random.default_rng(seed)
    kinds = random.integers(0, 256, (4, tiny.PATCH, tiny.PATCH, 3), np.uint8)
    grid = kinds[random.permutation([0] * 11 + [1, 1, 1, 2, 3]).reshape(4, 4)]
    return Image.fromarray(grid.swapaxes(1, 2).reshape(tiny.EDGE, tiny.EDGE, 3))


PICTURES = [mosaic(seed) for seed in range(4)]


@pytest.fixture(scope="module")
def reference():
    """Without positions, equal patches are equal tokens, and merging them loses nothing."""
    model = tiny.Reference()
    model.weights[POSITIONS] *= 0
    return model


@pytest.fixture(scope="module")
def merging_model(reference, tmp_path_factory):
    folder = tmp_path_factory.mktemp("merging")
    (folder / publisher.TOKENIZER).write_bytes(tiny.tokenizer_model())
    (folder / publisher.WEIGHTS).write_bytes(tiny.safetensors(reference.weights))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(merging, "LAYER", 0)
        patch.setattr(merging, "SHARE_LEFT", 5 / 16)
        list(convert(folder, folder))
    return folder


@pytest.fixture
def with_gpu(monkeypatch):
    monkeypatch.setattr(gpu, "is_present", lambda: True)
    monkeypatch.setattr(gpu, "PATIENCE", len(PICTURES))


def test_merging_equal_tokens_changes_nothing(merging_model, reference):
    pictures = [*PICTURES, Image.new("RGB", (9, 9))]
    expected = [reference.picture(it) for it in pictures]
    cosines = (ImageTower(merging_model)(pictures) * expected).sum(axis=1)
    assert cosines == pytest.approx(1, abs=1e-3)


@pytest.mark.usefixtures("with_gpu")
def test_pytorch_takes_over_and_gives_the_same_vectors(merging_model, monkeypatch):
    torch = pytest.importorskip("torch", reason="needs the extra 'gpu'")
    monkeypatch.setattr(gpu, "DEVICE", "cuda" if torch.cuda.is_available() else "cpu")
    tower = ImageTower(merging_model)
    first, second = tower(PICTURES), tower(PICTURES)
    assert not np.array_equal(first, second)
    assert (first * second).sum(axis=1) == pytest.approx(1, abs=1e-3)
    assert tower(PICTURES[:2]) == pytest.approx(second[:2], abs=1e-4)


@pytest.mark.usefixtures("with_gpu")
def test_the_processor_goes_on_if_the_gpu_fails(merging_model, monkeypatch):
    failures = []
    monkeypatch.setitem(sys.modules, "tui_nav.model.torch_graph", None)
    monkeypatch.setattr(gpu.logger, "exception", failures.append)
    tower = ImageTower(merging_model)
    first = tower(PICTURES)
    assert not failures
    assert np.array_equal(tower(PICTURES), first)
    assert np.array_equal(tower(PICTURES), first)
    assert len(failures) == 1


def test_pytorch_is_not_loaded_without_a_gpu(merging_model, tmp_path):
    (tmp_path / "torch.py").write_text("raise SystemExit('loaded')")
    code = f"""
import pathlib, PIL.Image
from tui_nav.model import gpu, towers
gpu.DRIVER_FILES, gpu.PATIENCE = (), 0
towers.ImageTower(pathlib.Path({str(merging_model)!r}))([PIL.Image.new("RGB", (9, 9))] * 2)
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=tmp_path)
