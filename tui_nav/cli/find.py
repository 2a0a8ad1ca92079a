"""`tui-nav find`"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Group, Parameter, validators

from tui_nav.cli.lists import STANDARD_INPUT, require_one_list
from tui_nav.cli.options import EVERYTHING, Folder, Graphics, Like, Null, Scope, Words
from tui_nav.cli.output import note, print_json, print_paths
from tui_nav.cli.progress import progress_bar
from tui_nav.cli.target import Target, opened
from tui_nav.descriptor import Rows
from tui_nav.errors import QueryError, TuiNavError
from tui_nav.library.api import (
    DEFAULT_METHOD,
    FIELDS,
    METHOD_NAMES,
    ORDERS,
    Query,
    Results,
    meant,
    why_none_pass,
)
from tui_nav.model.location import require_model
from tui_nav.text import counted

if TYPE_CHECKING:
    from tui_nav.library.api import Cleaning

    Method = str
    Order = str
else:
    Method = Literal[METHOD_NAMES]
    Order = Literal[tuple(ORDERS)]

USUAL_COUNT = 20
NOTHING_FOUND = 1
NAMED_CONFLICTS = 10
BATCH = 4096  # of JSON objects, whose fields are read column by column

_COUNT = Group("How many", validator=validators.mutually_exclusive)
_OUTPUT = Group("Output", validator=validators.mutually_exclusive)


def find(
    folder: Folder = ".",
    /,
    *,
    like: Like = (),
    unlike: Annotated[tuple[str, ...], Parameter(help="An image unlike the wanted ones.")] = (),
    words: Words = "",
    without: Annotated[str, Parameter(help="What it should not show; commas part several.")] = "",
    color: Annotated[tuple[str, ...], Parameter(help="red, '#ff8800' or navy:30 (percent).")] = (),
    mood: Annotated[str | None, Parameter(help="warm, cold, dark, vivid, pastel, autumn…")] = None,
    filter: Annotated[str, Parameter(help="Words, globs, !word, date:2019, camera:nikon")] = "",
    region: Annotated[str, Parameter(help="The key of a region of the color tree.")] = "",
    method: Annotated[Method, Parameter(help="How examples are compared.")] = DEFAULT_METHOD,
    order: Annotated[Order, Parameter(help="Newest or largest first; list: as piped.")] = "match",
    reverse: Annotated[bool, Parameter(help="Reverse the order.")] = False,
    unique: Annotated[bool, Parameter(help="Only the best of duplicates and twins.")] = False,
    not_in: Annotated[
        tuple[str, ...], Parameter(help="Drop images with a duplicate or twin in this folder.")
    ] = (),
    count: Annotated[int | None, Parameter(name="-n", group=_COUNT, help="20 by default.")] = None,
    all: Annotated[bool, Parameter(group=_COUNT, help="Every match.")] = False,
    sample: Annotated[
        int | None, Parameter(group=_COUNT, help="So many that cover all kinds, rare ones too.")
    ] = None,
    json: Annotated[bool, Parameter(group=_OUTPUT, help="One JSON object a line.")] = False,
    null: Annotated[Null, Parameter(group=_OUTPUT)] = False,
    show: Annotated[bool, Parameter(group=_OUTPUT, help="Draw thumbnails here.")] = False,
    sheet: Annotated[Path | None, Parameter(group=_OUTPUT, help="Write a contact sheet.")] = None,
    graphics: Graphics = "auto",
    scope: Scope = EVERYTHING,
) -> int:
    """Print the images that match, best first. With nothing to rank by, print them all."""
    # Mistakes are refused before the wait for indexing.
    query = Query(words=words, without=without, colors=color, mood=mood, filter=filter)
    query = replace(query, order=order, reverse=reverse, sample=sample)
    if order == "list" and folder != STANDARD_INPUT:
        raise QueryError("--order list needs a list: pipe one in, and give - as the folder")
    ranks = query.ranks or like or unlike
    if query.has_words:
        require_model()
    if missing := [path for path in (*like, *unlike) if not os.path.exists(meant(path))]:
        raise QueryError(f"cannot use {missing[0]} as an example: no such file")
    if sheet and os.path.lexists(sheet):
        raise TuiNavError(f"{sheet} exists already: give --sheet the name of a new file")
    require_one_list([folder, *not_in])
    limit = count if count is not None or all or sample or not ranks else USUAL_COUNT

    with opened(folder, scope) as target, ExitStack() as afterwards:
        library = target.library
        query = replace(query, like=library.examples(like), unlike=library.examples(unlike))
        results = _search(target, replace(query, region=region or None, method=method), scope)
        if unique or not_in:
            cleaning = _cleaned(target, results, not_in, scope, unique=unique)
            afterwards.callback(cleaning.require_complete, target.spell)
            results = replace(results, kept=cleaning.collection.alive)
        rows = results.rows(limit)
        if not len(rows):
            if len(library):
                reason = "" if len(results) else why_none_pass(filter)
                note(f"no image matches; {reason}" if reason else "no image matches")
            return NOTHING_FOUND
        if sheet:
            from tui_nav.cli.pictures import write_sheet

            write_sheet(target, results.matches_at(rows), sheet)
        elif show:
            from tui_nav.cli.pictures import show_matches

            show_matches(target, results.matches_at(rows), graphics)
        elif json:
            print_json(_objects(target, results, rows))
        else:
            print_paths(target.spell_rows(results.collection, rows), null=null)
    return 0


def _search(target: Target, query: Query, scope: Scope) -> Results:
    """With the subjects that it waits for. What qualifies the answer goes to standard error."""
    with progress_bar() as show:
        failed = target.library.prepare(query, computing=not scope.no_refresh, on_progress=show)
    target.tell_failures(failed, "index --subjects")
    results = target.library.search(query)
    if query.needs_subjects and scope.no_refresh and (unseen := results.unseen):
        total = int(results.allowed.sum())
        rest = "left out" if query.has_words else "ranked by look"
        note(
            f"{total - unseen:,} of {counted(total, 'image')} have a subject, and the others are "
            f"{rest}: without --no-refresh, they get one"
        )
    if results.nothing_fits:
        note(f"nothing fits “{query.words}” well; these are the nearest")
    return results


def _cleaned(
    target: Target, results: Results, not_in: Sequence[str], scope: Scope, *, unique: bool
) -> "Cleaning":
    with ExitStack() as stack:
        others = [stack.enter_context(opened(it, scope, tell_empty=False)).library for it in not_in]
        with progress_bar() as show:
            cleaning = target.library.clean(
                results, unique=unique, not_in=others or None, on_progress=show
            )
    if not_in:
        note(f"dropped {counted(cleaning.shared, 'image')} found in {', '.join(not_in)}")
    if unique:
        note(f"dropped {counted(cleaning.repeated, 'image')} with a better duplicate or twin")
    if conflicts := cleaning.conflicts.most_common():
        named = [f"{' and '.join(labels)} ({count:,})" for labels, count in conflicts]
        more = f", and {len(named) - NAMED_CONFLICTS:,} more" if named[NAMED_CONFLICTS:] else ""
        note(f"labels conflicted: {', '.join(named[:NAMED_CONFLICTS])}{more}")
    return cleaning


def _objects(target: Target, results: Results, rows: Rows) -> Iterator[dict[str, object]]:
    collection = results.collection
    for some in (rows[at : at + BATCH] for at in range(0, len(rows), BATCH)):
        columns: dict[str, Iterable[object]] = {
            "path": target.spell_rows(collection, some),
            **{name: field.as_json(collection, some) for name, field in FIELDS.items()},
            "score": [round(score, 5) for score in results.scores_at(some)],
            "method": [results.method] * len(some),
        }
        for values in zip(*columns.values(), strict=True):
            yield dict(zip(columns, values, strict=True))
