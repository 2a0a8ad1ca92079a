"""Simulated users. They stand in for people, so the product must not be fitted to them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tui_nav import Hunt, Library, Node

SCREEN = 24
NOISE = 0.1

Impressions = NDArray[np.floating]  # a row for each picture


class Eye:
    """Misjudges by a tenth the distance between its impressions, or a `power` of that.

    Between unit vectors, the second power is the cosine distance.
    """

    def __init__(
        self, paths: Sequence[Path], impressions: Impressions, seed: int = 0, power: int = 1
    ) -> None:
        self._power = power
        self._seen = dict(zip(paths, impressions, strict=True))
        self._random = np.random.default_rng(seed)

    def closest(self, target: Path, shown: Sequence[Path], count: int = 1) -> list[Path]:
        distances = np.linalg.norm([self._seen[it] - self._seen[target] for it in shown], axis=1)
        distances **= self._power
        distances *= 1 + NOISE * self._random.standard_normal(len(shown))
        return [shown[place] for place in distances.argsort()[:count]]


def colors(paths: Sequence[Path]) -> Impressions:
    """A 4×4 miniature and a coarse histogram of each picture."""
    return np.array([_impression(path) for path in paths])


def mixed(*kinds: Impressions) -> Impressions:
    """Impressions in which pictures differ as much by one kind as by another."""
    return np.hstack([it / np.sqrt(it.var(axis=0).sum()) for it in kinds])


def collect(
    library: Library, example: Path, method: str, likes: int | None, screens: int = 5
) -> int:
    """Count the images of the example's class that come up on some screens.

    With `likes` None each image is judged. Else at most so many a screen are liked, and the others
    are passed over.
    """
    liked, unliked, passed, shown = [example], [], [], set()
    for _ in range(screens):
        limit = SCREEN + len(shown)
        matches = library.find(liked, unliked, limit=limit, method=method, passed_over=passed)
        screen = [match.path for match in matches if match.path not in shown][:SCREEN]
        shown.update(screen)
        chosen = [path for path in screen if path.parent == example.parent][:likes]
        liked += chosen
        # The paper's feedback knows liked images only.
        if method in ("look", "subject") and likes != 0:
            (unliked if likes is None else passed).extend(it for it in screen if it not in chosen)
    return sum(path.parent == example.parent for path in shown)


def hunt(hunt: Hunt, eye: Eye, target: Path, most: int = 60) -> int:
    """The number of the screen on which the target comes up, or a copy that stands for it."""
    (offered,) = hunt.collection.paths(hunt.start.stand_ins(hunt.collection.rows_of([target])))
    for number in range(1, most + 1):
        if Path(offered) in (shown := hunt.screen(SCREEN)):
            return number
        hunt.pick(eye.closest(target, shown)[0])
    return most + 1


def seek(
    library: Library, eye: Eye, target: Path, start: Sequence[Path], method: str, rounds: int
) -> bool:
    """The paper's target search: rounds of 15 actions, 11 to look, 3 to like and 1 to search."""
    liked, passed = eye.closest(target, start), []
    for _ in range(rounds):
        matches = library.find(liked, limit=256, method=method, passed_over=passed)
        seen = _explore(library.pyramid(matches, method=method), eye, target, actions=11)
        if target in seen:
            return True
        liked = eye.closest(target, [*liked, *seen], 3)
        passed = [path for path in dict.fromkeys(passed + seen) if path not in liked]
    return False


def _explore(top: Node, eye: Eye, target: Path, actions: int) -> list[Path]:
    """Go down toward what looks closest, and back up when a group is spent. Each is one action."""
    seen: dict[Path, None] = {}
    way, visited = [top], set()
    for _ in range(actions + 1):
        parts = {
            part.path: group for group in way[-1].children for part in group.children or [group]
        }
        seen.update(dict.fromkeys(parts))
        open_parts = [
            it for it, group in parts.items() if group.size > 4 and group.group not in visited
        ]
        if open_parts:
            way.append(parts[eye.closest(target, open_parts)[0]])
            visited.add(way[-1].group)
        elif len(way) > 1:
            way.pop()
    return list(seen)


def _impression(path: Path) -> NDArray[np.float64]:
    with Image.open(path) as file:
        image = file.convert("RGB").resize((64, 64), Image.Resampling.BOX)
    miniature = np.asarray(image.reduce(16).convert("YCbCr")) / 255 * (1, 2, 2)
    bins = (np.asarray(image) // 64) @ (16, 4, 1)
    histogram = np.bincount(bins.ravel(), minlength=64) / bins.size
    return np.concatenate([miniature.ravel(), np.sqrt(histogram)])
