"""The installed model beside transformers, and what its towers cost.

`agreement` needs torch and transformers, and gets the publisher's files by name unless it is given
a folder of them. Our pictures go the whole way, from their files through the catalog.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from benchmarks.scratch import scratch
from tui_nav import Library
from tui_nav.model import publisher
from tui_nav.model.towers import image_tower, text_tower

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
JPEG = (".jpg", ".jpeg")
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

    def compare(name: str, ours: np.ndarray, theirs: list) -> None:
        pooled = torch.cat([it.pooler_output for it in theirs])
        cosines = (ours * torch.nn.functional.normalize(pooled).numpy()).sum(axis=1)
        print(f"{name:10} {len(ours):4}  mean {cosines.mean():.4f}  least {cosines.min():.4f}")

    tokens = processor(text=PHRASES, padding="max_length", max_length=64, return_tensors="pt")
    assert tokens.input_ids.tolist() == [text_tower().tokens(it) for it in PHRASES]
    compare("phrases", text_tower()(PHRASES), [model.get_text_features(tokens.input_ids)])
    for folder in folders:
        paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in JPEG)
        paths = paths[:: max(len(paths) // count, 1)][:count]
        with scratch(), Library.open(paths) as library:
            library.index()
            ours = library.vectors(paths)
        pictures = (ImageOps.exif_transpose(Image.open(path)).convert("RGB") for path in paths)
        inputs = (processor(images=picture, return_tensors="pt") for picture in pictures)
        compare(folder.name, ours, [model.get_image_features(**it) for it in inputs])


def speed() -> None:
    picture = Image.effect_noise((448, 336), 60).convert("RGB")
    phrases = iter(PHRASES)
    fresh = [subprocess.check_output([sys.executable, "-c", FRESH]).split() for _ in range(7)]
    numpy, first = np.array(fresh, float).min(axis=0)
    baseline, pictures = float_baseline(), image_tower()
    rounds = [[cpu(baseline), cpu(lambda: pictures([picture]))] for _ in range(20)]
    for name, seconds in {
        "a picture": np.min(rounds, axis=0)[1],
        "the baseline": np.min(rounds, axis=0)[0],
        "importing NumPy": numpy,
        "then the first phrase": first,
        "a later phrase": min(cpu(lambda: text_tower()([next(phrases)])) for _ in PHRASES),
    }.items():
        print(f"{name:22} {seconds * 1000:4.0f} ms")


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
    parser.add_argument("measure", choices=["agreement", "speed"])
    parser.add_argument("folders", nargs="*", type=Path, help="of JPEGs")
    parser.add_argument("--count", type=int, default=40, help="of pictures from each folder")
    parser.add_argument("--reference", default=publisher.NAME)
    given = parser.parse_args()
    text_tower()  # before anything else imports the runtime
    if given.measure == "speed":
        speed()
    else:
        agreement(given.folders, given.count, given.reference)
