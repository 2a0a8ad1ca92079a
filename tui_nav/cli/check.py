"""`tui-nav check`"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from shlex import join
from typing import Annotated

from cyclopts import Group, Parameter, validators

from tui_nav.cli.options import EVERYTHING, Against, Folder, Json, Keep, Null, Scope
from tui_nav.cli.output import note, print_json, print_lines, print_paths, survives_a_list
from tui_nav.cli.progress import progress_bar
from tui_nav.cli.target import Target, opened, require_one_list
from tui_nav.errors import EmptyOtherError, TuiNavError
from tui_nav.library.api import (
    KINDS,
    SUBJECT,
    USUAL_KINDS,
    Findings,
    LabelBasis,
    has_splits,
    is_data_set,
    parse_kinds,
    possible_kinds,
)
from tui_nav.model.location import is_installed
from tui_nav.text import byte_size, counted

PROBLEM_FOUND = 1
EXAMPLES = 3
EXAMPLES_WHEN_ASKED = 50

_OUTPUT = Group("Output", validator=validators.mutually_exclusive)

Spell = Callable[[Path], str]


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
        note("--against is for leaks, which --only leaves out: they include twins across the two")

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
        note(_basis_of_labels(findings.label_basis))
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
        words = _arguments(folder, against, keep, scope)
        print_lines([*_summary(findings, kinds, spell), *_advice(findings, words)])
        print_lines(_lists_to_keep(findings, folder, against, spell))
        if not asked and is_data_set(target.library.collection):
            words = _arguments(folder, (), (), scope)
            print_lines([f"Look for wrong labels: tui-nav check {words} --only labels"])
    if (answered := _answered(findings)) and (json or paths or null):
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


def _summary(findings: Findings, kinds: Sequence[str], spell: Spell) -> Iterator[str]:
    yield f"Checked {counted(findings.images, 'image')}."
    most = EXAMPLES if len(kinds) > 2 else EXAMPLES_WHEN_ASKED
    condensed = findings.condensed()
    sections = {kind.title: condensed.of(kind.name) for kind in KINDS.values()}
    sections["Not checked"] = list(findings.unchecked)
    for title, found in sections.items():
        if found:
            yield from ("", f"{title}: {found[0].tally(found)}")
            yield from (f"  {it.line(spell)}" for it in found[:most])
            yield from [f"  and {len(found) - most:,} more"] if len(found) > most else []
    clean = [kind for kind in kinds if not findings.count(kind)]
    if clean and not findings.unchecked:
        yield from [""] if len(clean) < len(kinds) else []
        yield f"None found: {', '.join(clean)}."
    if answered := _answered(findings):
        yield from ("", f"{answered[0].upper()}{answered[1:]}.")
    if room := findings.room():
        yield from ("", f"{byte_size(room)} can be freed without losing anything.")


def _basis_of_labels(basis: LabelBasis) -> str:
    said = [f"judged the labels of {counted(basis.judged, 'image')} by {basis.method}"]
    if basis.without_subject:
        said.append(f"{basis.without_subject:,} more have no subject")
    if basis.in_small_classes:
        said.append(f"{basis.in_small_classes:,} more are in classes too small to judge")
    if basis.method != SUBJECT:
        way = "leave out --no-refresh" if is_installed() else "see `tui-nav model`"
        said.append(f"subjects find more of the wrong ones: {way}")
    return "; ".join(said)


def _answered(findings: Findings) -> str:
    dismissed, kept = len(findings.dismissed), len(findings.kept)
    answers = [f"passed over {counted(dismissed, 'finding')} (x)"] if dismissed else []
    answers += [f"kept {counted(kept, 'file or folder', 'files or folders')} (K)"] if kept else []
    return f"{' and '.join(answers)}, as answered in the Check view" if answers else ""


def _arguments(folder: str, against: Sequence[str], keep: Sequence[str], scope: Scope) -> str:
    """Those that name the same libraries again."""
    words = [os.path.expanduser(folder)]
    words += [word for it in against for word in ("--against", os.path.expanduser(it))]
    words += [word for it in keep for word in ("--keep", os.path.expanduser(it))]
    words += [word for glob in scope.exclude for word in ("--exclude", glob)]
    return join([*words, "--hidden"] if scope.hidden else words)


def _lists_to_keep(
    findings: Findings, folder: str, against: Sequence[str], spell: Spell
) -> Iterator[str]:
    """One for each split that leaks, so that the last stays as it is."""
    sides = [list(map(spell, it)) for it in sorted({it.splits for it in findings.leaks} - {()})]
    if not sides and (findings.twins or any(it.withheld for it in findings.leaks)):
        sides = [list(map(os.path.expanduser, [folder, *against]))]
    for ours, *others in sides:
        words = ["tui-nav", "find", ours, *(word for it in others for word in ("--not-in", it))]
        words += ["--unique"] if findings.twins or findings.duplicates else []
        yield f"List what to keep:     {join(words)}"


def _advice(findings: Findings, arguments: str) -> Iterator[str]:
    if found := [kind for kind in KINDS if findings.count(kind)]:
        faults = (it for it in found if KINDS[it].is_fault)
        removable = [it for it in faults if any(each.removals for each in findings.of(it))]
        only = ",".join([it for it in removable if it != "folders"] or removable or found[:1])
        yield ""
        yield f"Look at them (key 4):  tui-nav {arguments}"
        if removable or only not in ("leaks", "twins"):
            yield f"List them:             tui-nav check {arguments} --only {only} --paths"
