"""How many screens simulated users need to find one picture among those of all FOLDERS.

They judge by color, by subject as another model than ours sees it, or by both. Their words are the
name of the picture's folder, or wrongly that of another picture's.
"""

import argparse
import os
import statistics
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from benchmarks import simulated
from benchmarks.pictures import needs_model, pictures_in
from benchmarks.scratch import scratch
from tui_nav import Library, Match

MOST = 30
METHODS = ("subject", "look")


def seen_by_dino(images: Sequence[Match], store: Path) -> simulated.Impressions:
    """Those that the file `store` lacks are computed and added to it."""
    known = dict(np.load(store)) if store.exists() else {}
    if new := {it.digest.hex(): it.path for it in images if it.digest.hex() not in known}:
        from benchmarks import dino

        known.update(zip(new, dino.subjects(list(new.values())), strict=True))
        np.savez(store, **known)
    return np.array([known[it.digest.hex()] for it in images])


def folder_name(path: Path) -> str:
    return path.parent.name.replace("_", " ")


def tell(name: str, screens: Sequence[int]) -> None:
    median = statistics.median_high(screens)
    shares = (f"{np.mean(np.array(screens) <= most):6.1%} within {most}" for most in (7, MOST))
    print(f"  {name:20}median {median:2}", *shares, sep=", ", flush=True)


def measure(library: Library, store: Path, options: argparse.Namespace) -> None:
    images = library.find(limit=None)
    paths = [it.path for it in images]
    colors, subjects = simulated.colors(paths), seen_by_dino(images, store)
    eye = partial(simulated.Eye, paths, seed=options.seed)
    eyes = {
        "colors": eye(colors),
        "subjects": eye(subjects, power=2),
        "both": eye(simulated.mixed(colors, subjects)),
        "subjects, careless": eye(subjects),  # a tenth of the root is a fifth of the distance
    }
    random = np.random.default_rng(options.seed)

    def some(folder: Path = Path("/"), count: int = options.trials // 5) -> list[Path]:
        inside = [it for it in paths if it.is_relative_to(folder)]
        return [inside[place] for place in random.integers(len(inside), size=count)]

    def race(title: str, targets: list[Path], method: str, words: Sequence[str] = ()) -> None:
        print(f"{title}, method {method}, {len(targets):,} hunts each", flush=True)
        for name, eye in eyes.items():
            hunts = (
                library.hunt(int(random.integers(2**32)), method=method, words=it)
                for it in words or [""] * len(targets)
            )
            pairs = zip(hunts, targets, strict=True)
            tell(f"{name}", [simulated.hunt(hunt, eye, it, MOST) for hunt, it in pairs])

    if "subject" in options.methods:
        race("any picture", some(count=options.trials), "subject")
    if "look" in options.methods:
        race("any picture", some(), "look")
    for folder in options.named:
        targets = some(folder.resolve())
        race(f"a picture of {folder.name}", targets, "subject")
        race("the same from its words", targets, "subject", [folder_name(it) for it in targets])
        wrong = [folder_name(it) for it in some(folder.resolve())]
        race("the same from wrong words", targets, "subject", wrong)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument(
        "--named",
        type=Path,
        nargs="+",
        default=[],
        help="those of the folders whose subfolders are named for what they show",
    )
    parser.add_argument("--methods", choices=METHODS, nargs="+", default=METHODS)
    parser.add_argument("--trials", type=int, default=1000, help="a fifth for all but the first")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, help="keep what the two models saw in this folder")
    options = parser.parse_args()
    pictures_in(*options.folders, least=2)
    needs_model()
    if not options.cache and not find_spec("transformers"):
        raise SystemExit("this needs torch and transformers, or a --cache that they filled")
    with scratch() as home:
        cache = options.cache or home
        os.environ["TUI_NAV_CACHE"] = str(cache)
        with Library.open(options.folders) as library:
            print(f"{library.index(subjects=True).images:,} images")
            measure(library, cache / "dino.npz", options)


if __name__ == "__main__":
    main()
