"""What an action would do. Planning changes nothing."""

from __future__ import annotations

import os
import re
import shutil
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tui_nav.errors import ActionError
from tui_nav.library.actions import aside, files
from tui_nav.library.actions.companions import Luggage, folder_for
from tui_nav.library.actions.groups import GONE
from tui_nav.library.refresh.paths import locate
from tui_nav.userdata.journal import Group, Heading, Step

COPY, LINK, MOVE, SORT, SET_ASIDE = "copy", "link", "move", "sort", "set aside"
THERE = "already there"


@dataclass
class Plan:
    verb: str
    root: str
    folder: str
    groups: list[Group] = field(default_factory=list)
    targets: dict[Path, str] = field(default_factory=dict)  # of the images, spelled as given
    staying: dict[Path, str] = field(default_factory=dict)  # the other images, each with the reason
    bytes: int = 0
    companions: int = 0
    shared: int = 0  # of those, copied since they also belong to another file
    renamed: int = 0  # images whose name is taken
    namesakes: int = 0  # files that have an image's name, and do not go along
    lacking_bytes: int = 0  # on the disk that they go to

    @property
    def is_moving(self) -> bool:
        return self.verb not in (COPY, LINK)

    @property
    def moving(self) -> list[str]:
        return [it.source for group in self.groups for it in group if it.kind == "move"]

    @property
    def outside(self) -> list[str]:
        """Where annotations go that have their tree beside the folder, not in it."""
        inside = os.path.join(self.folder, "")
        return [
            it.target for group in self.groups for it in group if not it.target.startswith(inside)
        ]

    @property
    def heading(self) -> Heading:
        folders = {os.path.dirname(step.target) for group in self.groups for step in group}
        above = {str(it) for folder in folders for it in Path(folder).parents}
        new = sorted(it for it in folders | above if not os.path.lexists(it))
        return Heading(self.verb, self.root, self.folder, len(self.targets), new)


def plan(
    verb: str,
    images: Sequence[Path],
    folder: str,
    root: Path,
    tags: Mapping[Path, Sequence[str]],
    alone: Iterable[Path] = (),
) -> Plan:
    """`folder` is as the user typed it. Only sorting looks at the `tags`.

    The images that go `alone` leave their companions where they are.
    """
    if not folder.strip() or "\0" in folder:
        raise ActionError("Type the name of a folder.")
    result = Plan(verb, str(root), os.path.realpath(os.path.expanduser(folder.strip())))
    home = aside.nearest_existing(result.folder)
    if not os.path.isdir(home):
        raise ActionError(f"{home} is not a folder.")
    if not os.access(home, os.W_OK | os.X_OK):
        raise ActionError(f"You cannot write in {home}.")
    try:
        if verb == SET_ASIDE:
            aside.require_fit(result.folder, images)
        _Planner(result, tags, Luggage(set(map(locate, alone)))).add(images)
    except OSError as error:
        raise ActionError(f"Cannot read {error.filename}: {error.strerror}.") from error
    return result


def folder_name(tag: str) -> str:
    """One plain name: not a path, and not hidden."""
    return re.sub(r"\A\.|[/\\\x00-\x1f\x7f]", "_", tag)


class _Planner:
    def __init__(self, plan: Plan, tags: Mapping[Path, Sequence[str]], luggage: Luggage) -> None:
        self._plan, self._tags, self._luggage = plan, tags, luggage
        self._real: Callable[[str | Path], str] = cache(os.path.realpath)
        self._spellings: dict[str, list[Path]] = defaultdict(list)
        self._homes: dict[str, str] = {}  # the folder that each picture goes to
        self._taken: set[str] = set()
        self._numbers: Counter[str] = Counter()  # the last that was given to each name

    def add(self, images: Sequence[Path]) -> None:
        for image in images:
            picture = os.path.join(self._real(image.parent), image.name)
            try:
                self._homes.setdefault(picture, self._home(image))
                self._spellings[picture].append(image)
            except ActionError as error:
                self._plan.staying[image] = str(error)
        self._plan.groups = [steps for it in self._families() if (steps := self._steps(it))]
        self._plan.targets = {
            image: self._plan.targets[image] for image in images if image in self._plan.targets
        }
        self._measure()

    def _home(self, image: Path) -> str:
        verb, home = self._plan.verb, self._plan.folder
        if not os.path.isfile(image) and not (verb == SET_ASIDE and os.path.islink(image)):
            raise ActionError("not a file" if os.path.exists(image) else GONE)
        if verb == SET_ASIDE:
            root = self._plan.root if image.is_relative_to(self._plan.root) else image.anchor
            home = os.path.join(home, image.parent.relative_to(root))
        elif verb == SORT:
            if len(tags := self._tags.get(image, ())) != 1:
                raise ActionError("several tags" if tags else "no tag")
            home = os.path.join(home, folder_name(tags[0]))
        if not Path(home := self._real(home)).is_relative_to(self._plan.folder):
            raise ActionError("a link leads out of the folder")
        if home == self._real(image.parent):
            raise ActionError(THERE)
        return home

    def _families(self) -> Iterator[list[str]]:
        """Pictures that share a companion, or of which one is a link to the other."""
        ties = {it: [it, *self._luggage.of(it)] for it in self._homes}
        holders = defaultdict(list)
        for picture, own in ties.items():
            if self._plan.is_moving and os.path.islink(picture):
                own.append(_pointed_at(picture))
            for file in own:
                holders[file].append(picture)
        seen = set()
        for first in (it for it in ties if it not in seen):
            family = [first]
            seen.add(first)
            for picture in family:
                new = dict.fromkeys(it for file in ties[picture] for it in holders.pop(file, ()))
                family += [it for it in new if it not in seen]
                seen.update(new)
            yield family

    def _steps(self, family: list[str]) -> list[Step]:
        pairs: dict[tuple[str, str], None] = {}  # a source and its target
        for kin in _by(family, lambda it: (os.path.dirname(it), self._homes[it])):
            pairs |= dict.fromkeys(self._named(kin))
        last = dict(pairs.keys())
        steps = []
        for source, target in pairs:
            is_picture, step = source in self._homes, Step("copy", source, target, _size(source))
            if self._plan.verb == LINK:
                steps.append(step._replace(kind="link", link=os.path.realpath(source)))
            elif not self._plan.is_moving:
                steps.append(step)
            elif is_picture or (
                target == last[source] and not self._luggage.is_needed(source, family, self._homes)
            ):
                steps.append(_as_move(step, last))
            else:
                steps.append(step)
                self._plan.shared += 1
            self._plan.companions += not is_picture
            self._plan.targets |= dict.fromkeys(self._spellings.get(source, ()), target)
        return sorted(steps, key=lambda it: it.kind == "move")  # a copy needs its source

    def _named(self, kin: list[str]) -> list[tuple[str, str]]:
        """Where a name is taken, all get the same number, so that they still belong together."""
        home = self._homes[kin[0]]
        stems = {file: Path(it).stem for it in kin for file in (it, *self._luggage.of(it))}
        homes = {it: self._folder_for(it, kin[0]) for it in stems}

        def named(number: int) -> dict[str, str]:
            return {
                file: os.path.join(homes[file], _numbered(os.path.basename(file), stem, number))
                for file, stem in stems.items()
            }

        targets = {it: target for it, target in named(1).items() if not self._is_there(it, target)}
        key = self._key(os.path.join(home, os.path.basename(kin[0])))
        while any(self._key(it) in self._taken or os.path.lexists(it) for it in targets.values()):
            self._numbers[key] += 1
            targets = named(self._numbers[key] + 1)
        self._taken.update(map(self._key, targets.values()))
        for picture in kin:
            if picture not in targets:
                self._plan.staying |= dict.fromkeys(self._spellings[picture], THERE)
            elif os.path.basename(picture) != os.path.basename(targets[picture]):
                self._plan.renamed += 1
        return list(targets.items()) if targets.keys() & kin else []

    def _folder_for(self, file: str, picture: str) -> str:
        """What is set aside stays within the one folder."""
        folder = folder_for(file, picture, home := self._homes[picture])
        is_astray = self._plan.verb == SET_ASIDE and not Path(folder).is_relative_to(
            self._plan.folder
        )
        return home if is_astray else folder

    def _is_there(self, source: str, target: str) -> bool:
        """Whether its equal has its place. That does not do for a picture that is to leave."""
        with suppress(OSError):
            if self._plan.verb == LINK:
                return os.path.samefile(source, target)
            if not (self._plan.is_moving and source in self._homes):
                return files.is_copy(target, of=source)
        return False

    def _key(self, path: str) -> str:
        """Another file system may take two spellings for one name."""
        is_same_system = self._plan.verb == SET_ASIDE
        return path if is_same_system else unicodedata.normalize("NFC", path).casefold()

    def _measure(self) -> None:
        plan, home = self._plan, aside.nearest_existing(self._plan.folder)
        device_of, needed = cache(lambda folder: os.stat(folder).st_dev), 0
        for step in (step for group in plan.groups for step in group if not step.link):
            plan.bytes += step.size
            if step.kind == "copy" or device_of(os.path.dirname(step.source)) != device_of(home):
                needed += step.size
        plan.lacking_bytes = max(needed - shutil.disk_usage(home).free, 0)
        plan.namesakes = len({it for each in self._homes for it in self._luggage.left_by(each)})


def _by(pictures: list[str], key: Callable[[str], object]) -> Iterable[list[str]]:
    kinds = defaultdict(list)
    for picture in pictures:
        kinds[key(picture)].append(picture)
    return kinds.values()


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.exists(path) else 0


def _as_move(step: Step, moved: Mapping[str, str]) -> Step:
    """A symbolic link goes on leading to its file, also if that moves too."""
    if not (text := files.link_text(step.source)):
        return step._replace(kind="move")
    file = moved.get(pointed_at := _pointed_at(step.source), pointed_at)
    link = file if os.path.isabs(text) else os.path.relpath(file, os.path.dirname(step.target))
    return step._replace(kind="move", link=link, source_link=text)


def _pointed_at(link: str) -> str:
    return locate(os.path.join(os.path.dirname(link), os.readlink(link)))


def _numbered(name: str, stem: str, number: int) -> str:
    """`a.jpg.xmp` becomes `a-2.jpg.xmp`."""
    if number == 1:
        return name
    at = len(stem if name.casefold().startswith(stem.casefold()) else os.path.splitext(name)[0])
    return f"{name[:at]}-{number}{name[at:]}"
