"""What `tui-nav check` says to a person: its findings, and the commands to go on with."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from shlex import join

from tui_nav.cli.options import Scope
from tui_nav.library.api import KINDS, SUBJECT, Findings, LabelBasis
from tui_nav.model.location import is_installed
from tui_nav.text import byte_size, counted

EXAMPLES = 3
EXAMPLES_WHEN_ASKED = 50

Spell = Callable[[Path], str]


def summary(findings: Findings, kinds: Sequence[str], spell: Spell) -> Iterator[str]:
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
    if answered := answers_given(findings):
        yield from ("", f"{answered[0].upper()}{answered[1:]}.")
    if room := findings.room():
        yield from ("", f"{byte_size(room)} can be freed without losing anything.")


def basis_of_labels(basis: LabelBasis) -> str:
    said = [f"judged the labels of {counted(basis.judged, 'image')} by {basis.method}"]
    if basis.without_subject:
        said.append(f"{basis.without_subject:,} more have no subject")
    if basis.in_small_classes:
        said.append(f"{basis.in_small_classes:,} more are in classes too small to judge")
    if basis.method != SUBJECT:
        way = "leave out --no-refresh" if is_installed() else "see `tui-nav model`"
        said.append(f"subjects find more of the wrong ones: {way}")
    return "; ".join(said)


def answers_given(findings: Findings) -> str:
    dismissed, kept = len(findings.dismissed), len(findings.kept)
    answers = [f"passed over {counted(dismissed, 'finding')} (x)"] if dismissed else []
    answers += [f"kept {counted(kept, 'file or folder', 'files or folders')} (K)"] if kept else []
    return f"{' and '.join(answers)}, as answered in the Check view" if answers else ""


def arguments(folder: str, against: Sequence[str], keep: Sequence[str], scope: Scope) -> str:
    """Those that name the same libraries again."""
    words = [os.path.expanduser(folder)]
    words += [word for it in against for word in ("--against", os.path.expanduser(it))]
    words += [word for it in keep for word in ("--keep", os.path.expanduser(it))]
    words += [word for glob in scope.exclude for word in ("--exclude", glob)]
    return join([*words, "--hidden"] if scope.hidden else words)


def lists_to_keep(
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


def next_steps(findings: Findings, words: str) -> Iterator[str]:
    if found := [kind for kind in KINDS if findings.count(kind)]:
        faults = (it for it in found if KINDS[it].is_fault)
        removable = [it for it in faults if any(each.removals for each in findings.of(it))]
        others = [it for it in found if not KINDS[it].is_fault and it != "twins"]
        kinds = [it for it in removable if it != "folders"] or removable or others[:1]
        yield ""
        yield f"Look at them (key 4):  tui-nav {words}"
        if kinds:
            yield f"List them:             tui-nav check {words} --only {','.join(kinds)} --paths"
