"""`tui-nav check`"""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter, validators

from tui_nav.cli.check_summary import (
    Spell,
    answers_given,
    arguments,
    basis_of_labels,
    lists_to_keep,
    next_steps,
    summary,
)
from tui_nav.cli.lists import require_one_list
from tui_nav.cli.options import EVERYTHING, Against, Folder, Json, Keep, Null, Scope
from tui_nav.cli.output import note, print_json, print_lines, print_paths, survives_a_list
from tui_nav.cli.progress import progress_bar
from tui_nav.cli.target import Target, opened
from tui_nav.errors import EmptyOtherError, TuiNavError
from tui_nav.library.api import (
    KINDS,
    USUAL_KINDS,
    has_splits,
    is_data_set,
    parse_kinds,
    possible_kinds,
)
from tui_nav.text import counted

PROBLEM_FOUND = 1

_OUTPUT = Group("Output", validator=validators.mutually_exclusive)


def check(
    folder: Folder = ".",
    /,
    *,
    against: Against = (),
    keep: Keep = (),
    only: Annotated[tuple[str, ...], Parameter(help=f"One of {', '.join(KINDS)}.")] = (),
    json: Annotated[Json, Parameter(group=_OUTPUT)] = False,
    paths: Annotated[
        bool, Parameter(group=_OUTPUT, help="List the files whose removal loses nothing.")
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
    if (paths or null) and asked == ("twins",):
        raise TuiNavError("twins are never safe to remove: `find --unique` lists what to keep")
    require_one_list([folder, *against, *keep])
    kinds = asked or USUAL_KINDS
    if paths or null:  # a list has to be told which side of a leak stays
        kinds = possible_kinds(kinds, has_other=bool(against))
    elif against and "leaks" not in kinds:
        note("--against was not used: add --only leaks to find the duplicates and twins there")

    with ExitStack() as stack:

        def open_all(names: Sequence[str], **options: bool) -> list[Target]:
            return [stack.enter_context(opened(it, scope, **options)) for it in names]

        others = open_all(against if "leaks" in kinds else (), tell_empty=False)
        if empty := next((it.folder for it in others if not len(it.library)), None):
            raise EmptyOtherError(empty)
        kept = open_all(keep, tell_empty=False)
        (target,) = open_all([folder], tell_failures="broken" not in kinds)
        has_other = bool(against) or has_splits(target.library.collection)
        kinds = possible_kinds(kinds, has_other=has_other)
        with progress_bar() as show:
            findings = target.library.check(
                [it.library for it in others] or None,
                keep=[it.library for it in kept],
                only=kinds,
                reread=json,
                computing=not scope.no_refresh,
                on_progress=show,
            )

    if findings.label_basis and findings.label_basis.judged:
        note(basis_of_labels(findings.label_basis))
    spell = _speller([target, *others, *kept])
    if json:
        print_json([findings.json(spell)])
    elif paths or null:
        removable = findings.at_fault(*kinds)
        listed = [it for it in removable if survives_a_list(target.spell(it), null=null)]
        print_paths(map(target.spell, listed), null=null)
        if left_out := len(findings.left_out(listed, *kinds)):
            note(f"left out {counted(left_out, 'file')} whose removal might lose something")
        if any(it.kind == "twin" for it in findings.leaks):
            note("leaks that are only twins are never listed: `find --not-in` lists what to keep")
    else:
        print_lines(summary(findings, kinds, spell))
        print_lines(next_steps(findings, arguments(folder, against, keep, scope)))
        print_lines(lists_to_keep(findings, folder, against, spell))
        if not asked and is_data_set(target.library.collection):
            words = arguments(folder, (), (), scope)
            print_lines([f"Look for wrong labels: tui-nav check {words} --only labels"])
    if (answered := answers_given(findings)) and (json or paths or null):
        note(answered)
    findings.require_complete(spell)
    return PROBLEM_FOUND if findings.of(*(it for it in kinds if asked or KINDS[it].is_fault)) else 0


def _speller(targets: Sequence[Target]) -> Spell:
    """A path is spelled as the innermost folder that holds it was typed."""
    roots = {os.path.join(it.library.root, ""): it for it in reversed(targets)}
    innermost_first = sorted(roots, key=len, reverse=True)

    def spell(path: Path) -> str:
        if (folder := os.path.join(path, "")) in roots:
            return roots[folder].spell(folder).rstrip("/") or "/"
        root = next((it for it in innermost_first if os.fspath(path).startswith(it)), None)
        return (roots[root] if root else targets[0]).spell(path)

    return spell
