"""`tui-nav index`"""

from dataclasses import asdict
from typing import Annotated

from cyclopts import Parameter

from tui_nav.cli.options import EVERYTHING, Folder, Json, Scope
from tui_nav.cli.output import note, print_json
from tui_nav.cli.target import Target
from tui_nav.errors import TuiNavError
from tui_nav.text import counted


def index(
    folder: Folder = ".",
    /,
    *,
    subjects: Annotated[bool, Parameter(help="Also have the model see what each shows.")] = False,
    jobs: Annotated[int | None, Parameter(help="How many processes to use.")] = None,
    rebuild: Annotated[bool, Parameter(help="Decode every file again.")] = False,
    scheduler: Annotated[str | None, Parameter(help="The address of a Dask scheduler.")] = None,
    json: Json = False,
    scope: Scope = EVERYTHING,
) -> None:
    """Bring the catalog up to date, and say what changed."""
    if scope.no_refresh:
        raise TuiNavError("index does nothing but refresh: leave out --no-refresh, or use info")
    target = Target(folder, scope.exclude, hidden=scope.hidden)
    with target.library:
        report = target.index(jobs=jobs, rebuild=rebuild, scheduler=scheduler, subjects=subjects)
        target.tell_skipped()
        collection = target.library.collection
        seen = int(collection.has["subject"][collection.rows].sum()) if subjects else None
    failed = [{"path": target.spell(it.path), "reason": it.reason} for it in report.failed]
    if json:
        print_json(
            [{**asdict(report), "failed": failed} | ({"subjects": seen} if subjects else {})]
        )
        return
    for failure in failed:
        note(f"cannot read {failure['path']} ({failure['reason']})")
    print(
        f"{counted(report.images, 'image')}: {report.added:,} added, {report.changed:,} changed, "
        f"{report.removed:,} removed, {report.decoded:,} decoded, {len(failed):,} failed"
        + (f"; {seen:,} have a subject" if subjects else "")
    )
