"""`tui-nav info`"""

from dataclasses import asdict

import numpy as np
from numpy.typing import NDArray

from tui_nav.cli.options import EVERYTHING, Folder, Json, Scope
from tui_nav.cli.output import print_json, print_lines
from tui_nav.cli.target import opened
from tui_nav.color import to_hex
from tui_nav.library.api import Summary, summarize
from tui_nav.search.diagram import Diagram
from tui_nav.text import byte_size

DIAGRAM = Diagram(32, 12)
NAMED_FOLDERS = 8
DENSITIES = " ·░▒▓█"


def info(folder: Folder = ".", /, *, json: Json = False, scope: Scope = EVERYTHING) -> None:
    """Count a library's images, formats and sizes, and draw its diagram."""
    with opened(folder, scope, tell_failures=False) as target:
        collection, catalog = target.library.collection, target.library.catalog
    summary = summarize(collection)
    counts = DIAGRAM.counts(collection.medians, collection.alive)
    if json:
        fields = {
            "folder": str(target.library.root),
            **asdict(summary),
            "dates": {name: date.isoformat() for name, date in summary.dates.items()},
            "diagram": counts.tolist(),
            "catalog": str(catalog.folder),
            "catalog_bytes": catalog.disk_bytes(),
        }
        print_json([fields])
        return
    lines = {"folder": str(target.library.root), **_described(summary)}
    lines["catalog"] = f"{catalog.folder}, {byte_size(catalog.disk_bytes())} for all folders"
    print_lines(f"{name:9}{text}" for name, text in lines.items())
    if summary.images:
        _draw(counts)


def _described(summary: Summary) -> dict[str, str]:
    folders = [f"{name} ({count:,})" for name, count in summary.folders.items()]
    if len(folders) > NAMED_FOLDERS:
        folders[NAMED_FOLDERS:] = [f"and {len(folders) - NAMED_FOLDERS:,} more"]
    lines = {
        "images": f"{summary.images:,} ({summary.gray:,} gray), {byte_size(summary.bytes)}",
        "failed": f"{summary.failed:,}; `tui-nav check` lists them" if summary.failed else "",
        "skipped": f"{summary.skipped:,}, in formats that are not read" if summary.skipped else "",
        "folders": ", ".join(folders) if len(folders) > 1 else "",
        "formats": ", ".join(f"{count:,} {name}" for name, count in summary.formats.items()),
        "sizes": ", ".join(f"{name} {w}×{h}" for name, (w, h) in summary.sizes.items()),
        "dates": " to ".join(date.date().isoformat() for date in summary.dates.values()),
        "regions": f"{summary.regions:,}" if summary.images else "",
    }
    return {name: text for name, text in lines.items() if text}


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
