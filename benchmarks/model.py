"""The installed model beside transformers, and what its towers cost.

`agreement` needs torch and transformers, and gets the publisher's files by name unless it is given
a folder of them. Our pictures go the whole way, from their files through the catalog. For a whole
folder with a subfolder for each class, it also compares the quality of searches.
`torch` runs the GPU's path, on a GPU if there is one.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

import numpy as np
from PIL import Image, ImageOps

from benchmarks.pictures import needs_model, pictures_in
from benchmarks.scratch import scratch
from tui_nav import Library
from tui_nav.library.refresh.work import describe_subject, prepare_subject
from tui_nav.model import publisher
from tui_nav.model.location import IMAGE_GRAPH, require_model
from tui_nav.model.towers import image_tower, text_tower
from tui_nav.search.arrays import normalized

PHRASES = [
    "dog",
    "a dog on the grass",
    "a musical instrument",
    "two people walking along a beach at dusk, with a red kite above them",
    "invoice 2024, no. 17",
    "ein hund auf der wiese",
    "un coucher de soleil sur la mer",
    "una bicicleta roja junto a una pared",
    "красная машина",
    "ένα λιμάνι",
    "غروب الشمس",
    "हाथी",
    "草地上的狗",
    "雪の山",
    "바닷가의 등대",
    "🐘",
]
FRESH = """import time
started = time.process_time()
import numpy
between = time.process_time()
from tui_nav.model.towers import text_tower
text_tower()(["a dog on the grass"])
print(between - started, time.process_time() - between)
"""


def agreement(folders: list[Path], count: int, reference: str) -> None:
    import torch
    from transformers import AutoModel, AutoProcessor

    torch.set_grad_enabled(False)
    model, processor = (it.from_pretrained(reference) for it in (AutoModel, AutoProcessor))

    def units(outputs: list) -> np.ndarray:
        return normalized(torch.cat([it.pooler_output for it in outputs]).numpy())

    tokens = processor(text=PHRASES, padding="max_length", max_length=64, return_tensors="pt")
    assert tokens.input_ids.tolist() == [text_tower().tokens(it) for it in PHRASES]
    compare("phrases", text_tower()(PHRASES), units([model.get_text_features(tokens.input_ids)]))
    for folder in folders:
        paths = some_of(folder, count)
        with scratch(), Library.open(paths) as library:
            library.index()
            ours = library.vectors(paths)
        pictures = (ImageOps.exif_transpose(Image.open(path)).convert("RGB") for path in paths)
        inputs = (processor(images=picture, return_tensors="pt") for picture in pictures)
        compare(
            folder.name, ours, theirs := units([model.get_image_features(**it) for it in inputs])
        )
        labels = [it.parent.name.replace("_", " ") for it in paths]
        if len(paths) >= 4 * len(set(labels)) > 4:
            print(f"  ours: {quality(ours, labels)}\n  theirs: {quality(theirs, labels)}")


def some_of(folder: Path, count: int) -> list[Path]:
    paths = pictures_in(folder)
    return paths[:: max(len(paths) // count, 1)][:count]


def compare(name: str, ours: np.ndarray, theirs: np.ndarray) -> None:
    cosines = (ours * theirs).sum(axis=1)
    print(f"{name:10} {len(ours):4}  mean {cosines.mean():.4f}  least {cosines.min():.4f}")


def quality(vectors: np.ndarray, labels: list[str]) -> str:
    names, classes = np.unique(labels, return_inverse=True)
    centered, fits = normalized(vectors - vectors.mean(axis=0)), text_tower()(names) @ vectors.T
    hits = classes[np.argsort(-centered @ centered.T)[:, 1:]] == classes[:, None]
    precisions = hits.cumsum(axis=1) / np.arange(1, len(classes))
    average = np.mean((precisions * hits).sum(axis=1) / hits.sum(axis=1).clip(min=1))
    example = f"{precisions[:, 2].mean():.3f}, mAP {average:.3f}"
    name = np.mean(classes[np.argsort(-fits)[:, :4]] == np.arange(len(names))[:, None])
    zero_shot = np.mean(fits.argmax(axis=0) == classes)
    return f"example {example}, name {name:.3f}, zero-shot {zero_shot:.3f}"


def on_torch(folders: list[Path], count: int) -> None:
    import torch

    from tui_nav.model.torch_graph import TorchGraph

    device = "cuda" if torch.cuda.is_available() else "cpu"
    graph = TorchGraph(require_model() / IMAGE_GRAPH, device)
    for folder in folders:
        inputs = np.stack([prepare_subject(it.read_bytes()) for it in some_of(folder, count)])
        started = time.perf_counter()
        found = np.concatenate([graph(inputs[at : at + 16]) for at in range(0, len(inputs), 16)])
        print(
            f"{(time.perf_counter() - started) / len(inputs) * 1000:.1f} ms a picture on {device}"
        )
        os.environ["CUDA_VISIBLE_DEVICES"] = ""  # so that the tower stays on the processor
        compare(folder.name, found, image_tower().vectors(list(inputs)))


def speed(folders: list[Path], count: int) -> None:
    picture = Image.effect_noise((448, 336), 60).convert("RGB")
    phrases = iter(PHRASES)
    fresh = [subprocess.check_output([sys.executable, "-c", FRESH]).split() for _ in range(7)]
    numpy, first = np.array(fresh, float).min(axis=0)
    baseline, pictures = float_baseline(), image_tower()
    rounds = [[cpu(baseline), cpu(lambda: pictures([picture]))] for _ in range(20)]
    for name, seconds in {
        "a picture": np.median(rounds, axis=0)[1],
        "the baseline": np.median(rounds, axis=0)[0],
        "importing NumPy": numpy,
        "then the first phrase": first,
        "a later phrase": min(cpu(lambda: text_tower()([next(phrases)])) for _ in PHRASES),
    }.items():
        print(f"{name:22} {seconds * 1000:4.0f} ms")
    for folder in folders:
        files = [it.read_bytes() for it in some_of(folder, count)]
        rounds = [[cpu(partial(describe_subject, it)), cpu(baseline)] for it in files]
        whole, beside = np.median(rounds, axis=0) * 1000
        print(f"a file of {folder.name:12} {whole:4.0f} ms, beside the baseline's {beside:.0f} ms")


def whole_command(folders: list[Path]) -> None:
    """The subjects go into your own catalog, or the one that TUI_NAV_CACHE names."""

    def seconds(*arguments: str | Path) -> tuple[float, float]:
        before, started = sum(getrusage(RUSAGE_CHILDREN)[:2]), time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        return time.perf_counter() - started, sum(getrusage(RUSAGE_CHILDREN)[:2]) - before

    for folder in folders:
        find = "-m", "tui_nav", "find", folder, "--words", "a dog on the grass", "-n", "24"
        rounds = [[seconds(*find), seconds("-c", "import numpy")] for _ in range(10)]
        for name, (ours, numpy) in zip(("wall", "CPU"), np.min(rounds, axis=0).T, strict=True):
            print(f"{folder.name}, {name}: {ours:.3f} s, {ours / numpy:.1f} times NumPy's import")


def float_baseline() -> Callable[[], object]:
    """The twelve layers of a ViT-B/32 at 256 pixels, as in rclip: 64 tokens, in float32."""
    import onnxruntime

    from tui_nav.model.graph import FUSED, Graph

    def random(*shape: int) -> np.ndarray:
        return (np.random.default_rng(0).random(shape, np.float32) - 0.5) / 20

    def linear(x: str, rows: int = 768, columns: int = 768) -> str:
        return graph.linear(x, random(rows, columns), random(rows))

    with scratch() as folder, (folder / "weights").open("wb") as file:
        graph, x = Graph(file), "input"
        for _ in range(12):
            y = graph.op("LayerNormalization", x, random(768))
            y = graph.op("MultiHeadAttention", *map(linear, [y] * 3), num_heads=12, domain=FUSED)
            x = graph.op("Add", x, linear(y))
            y = linear(graph.op("LayerNormalization", x, random(768)), rows=3072)
            x = graph.op("Add", x, linear(graph.op("FastGelu", y, domain=FUSED), columns=3072))
        graph.save(folder / "graph.onnx", "input", [1, 64, 768], x)
        file.flush()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(folder / "graph.onnx", options)
    inputs = {"input": random(1, 64, 768)}
    return lambda: session.run(None, inputs)


def cpu(work: Callable[[], object]) -> float:
    started = time.thread_time()
    work()
    return time.thread_time() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["agreement", "speed", "torch", "command"])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--count", type=int, default=40, help="of pictures from each folder")
    parser.add_argument("--reference", default=publisher.NAME)
    given = parser.parse_args()
    needs_model()
    text_tower()  # before anything else imports the runtime
    if given.measure == "speed":
        speed(given.folders, given.count)
    elif given.measure == "command":
        whole_command(given.folders)
    elif given.measure == "torch":
        on_torch(given.folders, given.count)
    else:
        agreement(given.folders, given.count, given.reference)
