"""`tui-nav check`"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from shlex import join
from typing import Annotated

from cyclopts import Group, Parameter, validators

from tui_nav.cli.options import EVERYTHING, Folder, Json, Null, Scope
from tui_nav.cli.output import note, print_json, print_lines, print_paths
from tui_nav.cli.progress import progress_bar
from tui_nav.cli.target import STANDARD_INPUT, opened
from tui_nav.errors import TuiNavError
from tui_nav.library.api import KINDS, TITLES, Findings, parse_kinds
from tui_nav.text import byte_size, counted

PROBLEM_FOUND = 1
EXAMPLES = 3
EXAMPLES_WHEN_ASKED = 50
NAMED_COPIES = 3

_OUTPUT = Group("Output", validator=validators.mutually_exclusive)

Spell = Callable[[Path], str]


def check(
    folder: Folder = ".",
    /,
    *,
    against: Annotated[
        str | None,
        Parameter(help="Also find pictures that are in this folder too."),
    ] = None,
    only: Annotated[tuple[str, ...], Parameter(help=f"One of {', '.join(KINDS)}.")] = (),
    json: Annotated[Json, Parameter(group=_OUTPUT)] = False,
    paths: Annotated[
        bool, Parameter(group=_OUTPUT, help="List the files at fault, never a best copy.")
    ] = False,
    null: Annotated[Null, Parameter(group=_OUTPUT)] = False,
    scope: Scope = EVERYTHING,
) -> int:
    """Find broken files, duplicates, leaks between two folders, and suspect pictures."""
    # Mistakes are refused before the wait for indexing.
    asked = parse_kinds(only)
    if (paths or null) and not asked:
        raise TuiNavError(
            "a list of paths may be fed to rm: say which with --only, as in --only exact"
        )
    if asked == ("leaks",) and against is None:
        raise TuiNavError("leaks are pictures in two folders: name the other with --against")
    if folder == against == STANDARD_INPUT:
        raise TuiNavError("standard input holds one list only: give --against a folder")
    kinds = [it for it in asked or KINDS if it != "leaks" or against is not None]

    with ExitStack() as stack:
        other = None
        if against is not None and "leaks" in kinds:
            other = stack.enter_context(opened(against, scope, tell_empty=False))
            if not len(other.library):  # an unmounted test set must not pass for a clean one
                raise TuiNavError(f"no images in {against}: give --against a folder with some")
        target = stack.enter_context(opened(folder, scope, tell_failures="broken" not in kinds))
        with progress_bar() as show:
            findings = target.library.check(
                other.library if other else None, only=kinds, on_progress=show
            )

    spell_twin = (other or target).spell
    if json:
        print_json([_fields(findings, target.spell, spell_twin)])
    elif paths or null:
        print_paths(map(target.spell, findings.at_fault(*kinds)), null=null)
        if unsure := sum(not it.is_damaged for it in findings.broken):
            note(f"left out {counted(unsure, 'file')} that cannot be read but may be sound")
    else:
        print_lines(
            [
                *_summary(findings, kinds, target.spell, spell_twin),
                *_advice(findings, folder, against, scope),
            ]
        )
    has_problem = findings.broken or findings.duplicates or findings.leaks
    return PROBLEM_FOUND if has_problem or (asked and findings.suspects) else 0


def _fields(findings: Findings, spell: Spell, spell_twin: Spell) -> dict[str, object]:
    return {
        "images": findings.images,
        "broken": [{"path": spell(it.path), "reason": it.reason} for it in findings.broken],
        "duplicates": [
            {
                "kind": it.kind,
                "paths": list(map(spell, it.paths)),
                "spares": list(map(spell, it.spares)),
                "spare_bytes": it.spare_bytes,
                "spans_folders": it.spans_folders,
            }
            for it in findings.duplicates
        ],
        "leaks": [{"path": spell(it.path), "twin": spell_twin(it.twin)} for it in findings.leaks],
        "suspects": [{"path": spell(it.path), "kind": it.kind} for it in findings.suspects],
    }


def _summary(
    findings: Findings, kinds: Sequence[str], spell: Spell, spell_twin: Spell
) -> Iterator[str]:
    yield f"Checked {counted(findings.images, 'image')}."
    found = [kind for kind in kinds if findings.count(kind)]
    most = EXAMPLES if len(kinds) > 2 else EXAMPLES_WHEN_ASKED
    for kind in found:
        yield ""
        yield f"{TITLES[kind]}: {_tally(findings, kind)}"
        yield from (f"  {it}" for it in islice(_examples(findings, kind, spell, spell_twin), most))
        if (more := findings.count(kind) - most) > 0:
            yield f"  and {more:,} more"
    if clean := [kind for kind in kinds if kind not in found]:
        yield from [""] if found else []
        yield f"None found: {', '.join(clean)}."


def _tally(findings: Findings, kind: str) -> str:
    if not (groups := [it for it in findings.duplicates if it.kind == kind]):
        return f"{findings.count(kind):,}"
    spares = counted(sum(len(it.spares) for it in groups), "spare copy", "spare copies")
    size = byte_size(sum(it.spare_bytes for it in groups))
    spanning = sum(it.spans_folders for it in groups)
    labels = f"; {spanning:,} across subfolders, so labels may conflict" if spanning else ""
    return f"{counted(len(groups), 'group')}, {spares}, {size}{labels}"


def _examples(findings: Findings, kind: str, spell: Spell, spell_twin: Spell) -> Iterator[str]:
    if kind == "broken":
        yield from (f"{spell(it.path)}  ({it.reason})" for it in findings.broken)
    if kind == "leaks":
        yield from (f"{spell(it.path)}  is also  {spell_twin(it.twin)}" for it in findings.leaks)
    for group in (it for it in findings.duplicates if it.kind == kind):
        sign = "  =  " if kind == "exact" else "  ≈  "
        more = len(group.paths) - NAMED_COPIES
        named = sign.join(map(spell, group.paths[:NAMED_COPIES]))
        yield f"{named}  (+{more:,})" if more > 0 else named
    yield from (spell(it.path) for it in findings.suspects if it.kind == kind)


def _advice(findings: Findings, folder: str, against: str | None, scope: Scope) -> Iterator[str]:
    found = [kind for kind in KINDS if findings.count(kind)]
    if not found:
        return
    words = [os.path.expanduser(folder)]
    words += ["--against", os.path.expanduser(against)] if against is not None else []
    words += [word for glob in scope.exclude for word in ("--exclude", glob)]
    words += ["--hidden"] if scope.hidden else []
    yield ""
    yield f"Look at them (key 4):  tui-nav {join(words)}"
    yield f"List them:             tui-nav check {join(words)} --only {found[0]} --paths"
