"""In words: what an action will do, what undoing it will, and what came of either."""

import os
import shlex
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tui_nav.browsing.acting.choice import Choice
from tui_nav.library.api import actions
from tui_nav.text import byte_size, counted, dotted

PAST = {
    actions.COPY: "Copied",
    actions.LINK: "Linked",
    actions.MOVE: "Moved",
    actions.SORT: "Sorted",
    actions.SET_ASIDE: "Set aside",
}


class Row(NamedTuple):
    name: str
    fate: str
    stays: bool = False


class Account(NamedTuple):
    headline: str
    rows: Sequence[Row] = ()
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    command: str = ""  # for the user to run


def of_plan(plan: actions.Plan, choice: Choice) -> Account:
    rows = [Row(_short(it, plan.root), why, stays=True) for it, why in plan.staying.items()]
    if plan.verb == actions.SORT:
        folders = Counter(Path(it).parent.name for it in plan.targets.values())
        by_tag = [Row(counted(count, "image"), f"{it}/") for it, count in sorted(folders.items())]
        rows = by_tag + rows
    else:
        moves = plan.targets.items()
        rows += [_going(os.fspath(it), plan.root, target, plan.folder) for it, target in moves]
    if not plan.targets:
        return Account(
            f"Nothing to {plan.verb}", rows, _tally(plan.staying.values()), _unsafe(choice)
        )
    companions = f" and {counted(plan.companions, 'companion')}" if plan.companions else ""
    images = f"{counted(len(plan.targets), 'image')}{companions}"
    headline = dotted(
        f"{plan.verb.capitalize()} {images}", byte_size(plan.bytes) if plan.bytes else ""
    )
    return Account(headline, rows, list(_notes(plan)), list(_warnings(plan, choice)))


def of_command(arguments: Sequence[str], choice: Choice) -> Account:
    rows = [Row(shlex.quote(it), "", stays=True) for it in arguments]
    headline = f"Run {arguments[0]} on {counted(len(choice.images), 'image')}"
    return Account(
        headline, rows, warnings=[*_unsafe(choice), "U cannot undo what a command does."]
    )


def of_outcome(outcome: actions.Outcome, plan: actions.Plan) -> Account:
    images = counted(len(outcome.handled(plan)), "image")
    headline = f"{PAST[plan.verb]} {images}. U undoes it." if outcome.done else "Nothing was done."
    account = _with_failures(headline, outcome, plan.root)
    if plan.verb != actions.SET_ASIDE or not outcome.done:
        return account
    note = "When you are sure, this deletes them for good:"
    return account._replace(notes=[note], command=actions.emptying_command(plan.folder))


def of_undoing(undoing: actions.Undoing, root: Path) -> Account:
    heading = undoing.action.heading
    when = time.strftime("%Y-%m-%d at %H:%M", time.localtime(undoing.action.time))
    rows = [Row(_short(it, heading.folder), why, True) for it, why in undoing.staying.items()]
    rows += [
        _going(it.target, heading.folder, it.source, str(root))
        if it.kind == "move"
        else Row(_short(it.target, heading.folder), f"the {it.kind} is removed", stays=True)
        for it in undoing.steps
    ]
    notes = [f"They went to {with_tilde(heading.folder)}"]
    headline = f"{PAST[heading.verb]} {counted(heading.images, 'image')} on {when}"
    return Account(headline, rows, notes, _tally(undoing.staying.values(), "cannot be undone"))


def of_undone(outcome: actions.Outcome, root: Path) -> Account:
    kinds = Counter(it.kind for it in outcome.done)
    parts = [f"put {counted(kinds['move'], 'file')} back"] if kinds["move"] else []
    parts += [f"removed {counted(kinds['copy'], 'copy', 'copies')}"] if kinds["copy"] else []
    parts += [f"removed {counted(kinds['link'], 'link')}"] if kinds["link"] else []
    return _with_failures(f"Undone: {', '.join(parts) or 'nothing'}.", outcome, root)


def with_tilde(path: str) -> str:
    home = os.path.expanduser("~").rstrip("/")
    return f"~{path.removeprefix(home)}" if home and Path(path).is_relative_to(home) else path


def _notes(plan: actions.Plan) -> Iterator[str]:
    if plan.renamed:
        yield f"{counted(plan.renamed, 'name is', 'names are')} taken, so a number is added."
    if plan.shared:
        yield f"{counted(plan.shared, 'companion is', 'companions are')} shared, and so copied."
    if outside := plan.outside:
        folder = with_tilde(os.path.commonpath(map(os.path.dirname, outside)))
        yield f"{counted(len(outside), 'annotation goes', 'annotations go')} to {folder}/."
    if plan.namesakes:
        yield f"{counted(plan.namesakes, 'other file')} of the same name will not go along."
    yield from _tally(plan.staying.values())


def _warnings(plan: actions.Plan, choice: Choice) -> Iterator[str]:
    collection, leaving = choice.library.collection, list(plan.targets)
    if plan.verb == actions.SET_ASIDE:
        marks = {it: choice.images[it] for it in leaving}
        pictures, companions = actions.losses(collection, marks, plan.moving, choice.digest_of)
        if pictures:
            yield f"Every copy of {counted(pictures, 'picture')} would be set aside."
        if companions:
            yield f"The copies that stay lack {companions:,} of these companions."
        if broken := sum(not it.kept for it in filter(None, marks.values())):
            yield f"{counted(broken, 'broken file')} may be all that is left of a picture."
    if plan.is_moving and (links := actions.broken_links(collection, leaving)):
        yield f"{counted(links, 'symbolic link')} in the library would lead nowhere."
    if plan.lacking_bytes:
        yield f"That disk has {byte_size(plan.lacking_bytes)} too little room for all of them."
    yield from _unsafe(choice)


def _unsafe(choice: Choice) -> list[str]:
    files = counted(len(choice.unsafe), "file that is", "files that are")
    return [f"Left out {files} no spare now."] if choice.unsafe else []


def _with_failures(headline: str, outcome: actions.Outcome, root: str | Path) -> Account:
    failed: Mapping[str, str] = outcome.failed
    rows = [Row(_short(path, root), reason, stays=True) for path, reason in failed.items()]
    warnings = _tally(failed.values(), "failed")
    warnings += [f"Stopped with {outcome.untried:,} to go."] if outcome.untried else []
    return Account(headline, rows, warnings=warnings)


def _tally(reasons: Iterable[str], fate: str = "left out") -> list[str]:
    counts = [f"{count:,} {fate}: {it}." for it, count in Counter(reasons).most_common()]
    return [" ".join(counts)] if counts else []


def _going(source: str, here: str, target: str, there: str) -> Row:
    """The new name is given only if it is another."""
    folder, name = os.path.split(_short(target, os.path.dirname(there)))
    is_renamed = name != os.path.basename(source)
    return Row(_short(source, here), os.path.join(folder, name if is_renamed else ""))


def _short(path: str | Path, folder: str | Path) -> str:
    return os.fspath(path).removeprefix(os.path.join(folder, ""))
