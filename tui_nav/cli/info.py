"""`tui-nav info`"""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
from numpy.typing import NDArray

from tui_nav.cli.options import EVERYTHING, Folder, Json, Scope
from tui_nav.cli.output import print_json, print_lines
from tui_nav.cli.target import Target, opened
from tui_nav.color import to_hex
from tui_nav.library.api import Summary
from tui_nav.search.diagram import Diagram
from tui_nav.text import byte_size, counted, printable

DIAGRAM = Diagram(32, 12)
NAMED_FOLDERS, NAMED_SUBJECTS, NAMED_THEMES, NAMED_SIZES, NAMED_CLASSES = 8, 8, 5, 3, 20
LEAST_SHARE = 0.01
DENSITIES = " ·░▒▓█"


def info(folder: Folder = ".", /, *, json: Json = False, scope: Scope = EVERYTHING) -> None:
    """Tell what a library holds: its formats, sizes, classes, subjects and colors."""
    with opened(folder, scope, tell_failures=False) as target:
        summary = target.library.summary()
        collection, catalog = target.library.collection, target.library.catalog
    counts = DIAGRAM.counts(collection.medians, collection.alive)
    if json:
        fields = {
            "folder": str(target.library.root),
            **asdict(summary),
            "odd_sizes": [
                {**asdict(it), "example": target.spell(it.example)} for it in summary.odd_sizes
            ],
            "dates": {name: date.isoformat() for name, date in summary.dates.items()},
            "diagram": counts.tolist(),
            "catalog": str(catalog.folder),
            "catalog_bytes": catalog.disk_bytes(),
        }
        print_json([fields])
        return
    lines = {"folder": [str(target.library.root)], **_described(summary, target)}
    lines["catalog"] = [f"{catalog.folder}, {byte_size(catalog.disk_bytes())} for all folders"]
    for name, texts in lines.items():
        print_lines(f"{'' if at else name:9}{text}" for at, text in enumerate(texts))
    if summary.splits:
        print_lines(["", *_table(summary), ""])
    if summary.images:
        _draw(counts)


def _described(summary: Summary, target: Target) -> dict[str, list[str]]:
    folders = [f"{name} ({count:,})" for name, count in summary.folders.items()]
    if len(folders) > NAMED_FOLDERS:
        folders[NAMED_FOLDERS:] = [f"and {len(folders) - NAMED_FOLDERS:,} more"]
    odd = summary.odd_sizes
    examples = [f"{it.width}×{it.height}  {target.spell(it.example)}" for it in odd[:NAMED_SIZES]]
    lines = {
        "images": f"{summary.images:,} ({summary.gray:,} gray), {byte_size(summary.bytes)}",
        "failed": f"{summary.failed:,}; `tui-nav check` lists them" if summary.failed else "",
        "skipped": f"{summary.skipped:,}, in formats that are not read" if summary.skipped else "",
        "folders": ", ".join(folders) if len(folders) > 1 else "",
        **_subjects(summary),
        "formats": ", ".join(f"{count:,} {name}" for name, count in summary.formats.items()),
        "modes": ", ".join(f"{count:,} {name}" for name, count in summary.modes.items()),
        "sizes": ", ".join(f"{name} {w}×{h}" for name, (w, h) in summary.sizes.items()),
        "odd": f"{counted(sum(it.images for it in odd), 'image')} of odd size, such as"
        if odd
        else "",
        "dates": " to ".join(date.date().isoformat() for date in summary.dates.values()),
        "regions": f"{summary.regions:,}" if summary.images else "",
    }
    more = {"odd": examples}
    return {name: [text, *more.get(name, [])] for name, text in lines.items() if text}


def _subjects(summary: Summary) -> dict[str, str]:
    def listed(shares: dict[str, float], most: int) -> str:
        named = [f"{name} {share:.0%}" for name, share in shares.items() if share >= LEAST_SHARE]
        return ", ".join(named[:most])

    lines = {
        "shows": listed(summary.shows, NAMED_SUBJECTS),
        "themes": listed(summary.themes, NAMED_THEMES),
    }
    if summary.images and summary.subjects < 1 - LEAST_SHARE:
        have = f"of {summary.subjects:.0%} of the images" if summary.subjects else "none yet"
        lines["subjects"] = f"{have}; `tui-nav index --subjects` tells what all of them show"
    return lines


def _table(summary: Summary) -> Iterator[str]:
    """Split by class. Of many classes, those that a split lacks are shown, then the extremes."""
    from rich.cells import cell_len, set_cell_size

    splits = summary.splits
    classes = {name: [it[name] for it in splits.values()] for name in next(iter(splits.values()))}
    by_size = sorted(classes, key=lambda it: sum(classes[it]))
    telling = [it for it in by_size if 0 in classes[it]][: NAMED_CLASSES // 2]
    telling += [it for pair in zip(reversed(by_size), by_size, strict=True) for it in pair]
    shown = list(dict.fromkeys(telling))[:NAMED_CLASSES]
    counts = [(name, numbers) for name, numbers in classes.items() if name in shown]
    if rest := [numbers for name, numbers in classes.items() if name not in shown]:
        counts.append((f"{len(rest):,} more", np.sum(rest, axis=0).tolist()))
    counts.append(("all", [sum(it.values()) for it in splits.values()]))
    lines = [["class", *map(printable, splits), "all"]]
    lines += [[printable(name), *(f"{n:,}" for n in [*its, sum(its)])] for name, its in counts]
    first, *widths = (max(map(cell_len, column)) for column in zip(*lines, strict=True))
    for name, *cells in lines:
        yield "  ".join([set_cell_size(name, first), *map(str.rjust, cells, widths)])
    if unlabeled := summary.images - sum(counts[-1][1]):
        yield f"and {counted(unlabeled, 'image')} without a label"


def _draw(counts: NDArray[np.intp]) -> None:
    """Denser characters stand for more images, so the diagram also reads without color."""
    from rich.console import Console
    from rich.panel import Panel
    from rich.text import Text

    levels = np.ceil(np.log1p(counts) / np.log1p(counts.max()) * (len(DENSITIES) - 1)).astype(int)
    lines = [
        Text.assemble(
            *((DENSITIES[level], to_hex(color)) for level, color in zip(*row, strict=True))
        )
        for row in zip(levels, DIAGRAM.colors(), strict=True)
    ]
    title, subtitle = "green · yellow · red", "cyan · blue · purple"
    Console().print(Panel.fit(Text("\n").join(lines), title=title, subtitle=subtitle, padding=0))
