"""One group of steps: doing it, undoing it, and putting it in order after it was cut off."""

import errno
import os
from contextlib import suppress

from tui_nav.library.actions import files
from tui_nav.userdata.journal import Group, Step, sync_folder

GONE = "no longer there"
TAKEN = "the old name is taken"
CHANGED = "changed since"
REPLACED = "a later action put another file there"
ONLY_ONE = "the source is gone"


class HalfDoneError(OSError):
    """Some of a group's files could not be taken back."""


def do(group: Group) -> None:
    """All of it, or none."""
    for count, step in enumerate(group):
        try:
            _do(step)
        except OSError as error:
            try:
                undo(group[:count])
            except OSError:
                raise HalfDoneError(*error.args) from error
            raise


def undo(group: Group) -> None:
    """Nothing is touched if anything is in the way. Files that have gone are passed over."""
    if reason := obstacle(group):
        raise OSError(errno.EBUSY, reason)
    for step in reversed(remaining(group)):
        if step.kind == "move":
            back = step.reversed()
            _do(back if files.link_text(step.target) == step.link else _as_it_is(back))
        elif not _has_moves(group) or not _why_it_stays(step):
            os.unlink(step.target)


def obstacle(group: Group) -> str:
    """Why it cannot be undone, if so. The copy of a companion holds no moved picture back."""
    steps = [it for it in remaining(group) if it.kind == "move" or not _has_moves(group)]
    return next(filter(None, map(_why_it_stays, steps)), "")


def remaining(group: Group) -> Group:
    return [it for it in group if os.path.lexists(it.target)]


def settle(group: Group) -> None:
    """After a kill in either direction: leave each file under one name, and the group whole."""
    for step in group:
        for end in (step, step.reversed()) if step.kind == "move" else (step,):
            _clear_away(end)
        if step.kind == "move" and _has_two_names(step):
            os.unlink(step.target)
    if len(remaining(group)) < len(group) and not obstacle(group):
        undo(group)


def make_folder(folder: str) -> None:
    if not os.path.isdir(folder):
        make_folder(os.path.dirname(folder))
        os.mkdir(folder)
        sync_folder(os.path.dirname(folder))


def _do(step: Step) -> None:
    if not os.path.lexists(step.source):
        raise OSError(errno.ENOENT, GONE)
    make_folder(os.path.dirname(step.target))
    if step.kind == "copy":
        files.copy(step.source, step.target)
    elif step.kind == "link":
        os.symlink(step.link, step.target)
    elif files.link_text(step.source) != step.source_link:
        raise OSError(errno.EBUSY, CHANGED)
    elif step.link:
        files.move_link(step.source, step.target, step.link)
    else:
        files.move(step.source, step.target)


def _has_moves(group: Group) -> bool:
    return any(it.kind == "move" for it in group)


def _why_it_stays(step: Step) -> str:
    """This reads a copy and its source."""
    if step.kind == "move":
        is_folder = os.path.isdir(step.target)
        return TAKEN if os.path.lexists(step.source) else CHANGED if is_folder else ""
    return ONLY_ONE if not os.path.exists(step.source) else "" if _is_as_made(step) else CHANGED


def _as_it_is(step: Step) -> Step:
    """For a link that has since become a file, or the other way round."""
    text = files.link_text(step.source)
    return step._replace(source_link=text, link=text and os.path.realpath(step.source))


def _is_as_made(step: Step) -> bool:
    if step.link:
        return files.link_text(step.target) == step.link
    return files.is_copy(step.target, of=step.source)


def _has_two_names(step: Step) -> bool:
    if not os.path.lexists(step.source) or files.link_text(step.source) != step.source_link:
        return False
    return _is_as_made(step)


def _clear_away(step: Step) -> None:
    """A copy that has no name yet, and an empty file that held the name for it."""
    with suppress(FileNotFoundError, NotADirectoryError):
        os.unlink(files.draft_of(step.target))
    with suppress(FileNotFoundError, NotADirectoryError):
        if os.lstat(step.target).st_size == 0 < step.size == os.lstat(step.source).st_size:
            os.unlink(step.target)
