"""A very large library: start, refresh, every view, every search, memory and catalog size.

It derives COUNT files from the real pictures in FOLDER. Each is a hard link to one of them, and
gets that picture's descriptor with noise, so nothing but the decoding is make-believe. With
--subjects it gets its subject with noise too, and the searches that use subjects are measured.
They lie twenty to a folder, as in an archive of twenty years.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.phrases import phrases
from benchmarks.pictures import needs_model, pictures_in
from benchmarks.scratch import scratch
from benchmarks.timing import TUI_NAV, run, seconds, until_thumbnails
from tests.terminal import FakeTerminal
from tui_nav import Library
from tui_nav.catalog.store import SeenFile, StoredPicture
from tui_nav.descriptor import Floats, pack_subjects
from tui_nav.parts import SUBJECT_PART

EMPTY_APP = """from textual.app import App
from textual.widgets import Label
class Empty(App):
    def compose(self):
        yield Label("▆ ready")
Empty().run()
"""
FOLDER_SIZE = 20
IDLE_PERCENT = 20
SCANNING = "images so far"
SCREEN = 160, 48
THUMBNAIL = "▆".encode()  # among the blocks of any page of photos
LEAST = 500  # images, which last for all rounds of a hunt
CAMERAS = [b"Canon EOS 5D", b"NIKON D3100", b"Apple iPhone 12", "Caméra".encode(), b""]
EVENTS = ["Rome", "Zürich", "birthday party", "garden", "Summer holidays", "school", "misc"]
FIRST_DAY, YEARS = datetime(2005, 1, 1, tzinfo=UTC), 20
SUBJECT_NOISE = 0.01  # leaves a cosine of 0.96 with the real one


def derive(source: Library, folder: Path, count: int, subjects: Floats | None) -> None:
    matches, random = source.find(limit=None), np.random.default_rng(0)
    real = np.concatenate([source.catalog.descriptors([match.digest]) for match in matches])
    originals = [folder / f".{number}{match.path.suffix}" for number, match in enumerate(matches)]
    folder.mkdir(parents=True)
    for match, original in zip(matches, originals, strict=True):
        original.write_bytes(match.path.read_bytes())
    places = random.integers(len(real), size=count)
    moments = FIRST_DAY.timestamp() + np.arange(count) * (YEARS * 365 * 86400 / count)
    events = [
        f"{datetime.fromtimestamp(moment, UTC):%Y/%m/%d} {EVENTS[at % len(EVENTS)]} {at}"
        for at, moment in enumerate(moments[::FOLDER_SIZE])
    ]
    paths = [
        f"{folder}/{events[at // FOLDER_SIZE]}/IMG_{at % 10_000}{originals[it].suffix}"
        for at, it in enumerate(places)
    ]
    for path, place in zip(paths, places, strict=True):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        os.link(originals[place], path)
    for start in range(0, count, 20_000):
        records = real[places[start : start + 20_000]]
        for name, noise in (("look", 14), ("rgb", 14), ("layout", 10), ("miniature", 25)):
            values = records[name] + random.integers(
                -noise, noise + 1, records[name].shape, np.int16
            )
            records[name] = values.clip(0, 255) * (records[name] > 0)
        records["quantiles"] += random.integers(-6, 7, (len(records), 2, 1), np.int16)
        facts = records["facts"]
        facts["taken"] = moments[start : start + 20_000] + random.integers(0, 86400, len(records))
        facts["camera"] = random.choice(CAMERAS, len(records))
        facts["settings"]["iso"] = 100 << random.integers(0, 6, len(records))
        files, pictures = {}, []
        for path, record in zip(paths[start:], records, strict=False):
            status, digest = os.stat(path), random.bytes(16)
            files[
                SeenFile(
                    os.fsencode(path),
                    status.st_size,
                    status.st_mtime_ns,
                    status.st_ctime_ns,
                    status.st_ino,
                )
            ] = digest
            pictures.append(StoredPicture(digest, status.st_size, None, record.tobytes()))
        source.catalog.add(files, pictures)
        if subjects is not None:
            noisy = subjects[places[start : start + 20_000]]
            noisy += SUBJECT_NOISE * random.standard_normal(noisy.shape, np.float32)
            parts = zip(files.values(), map(bytes, pack_subjects(noisy)), strict=True)
            source.catalog.add_parts(SUBJECT_PART, dict(parts))


def tell(name: str, took: float, remark: str = "") -> None:
    print(f"{name:44}{took * 1000:9,.0f} ms  {remark}", flush=True)


def until_done(command: list[str]) -> float:
    return seconds(partial(subprocess.run, command, stdout=subprocess.DEVNULL))


def commands(folder: str, example: str) -> None:
    ours, python = str(TUI_NAV), [sys.executable, "-c"]
    search = [ours, "find", folder, "--no-refresh"]
    races = {
        "start to first thumbnails": (until_thumbnails, [ours, folder], [*python, EMPTY_APP]),
        "find --no-refresh --like": (
            until_done,
            [*search, "--like", example],
            [*python, "import numpy"],
        ),
        "refresh, nothing changed": (
            until_done,
            [ours, "index", folder],
            ["find", folder, "-printf", "%s %T@"],
        ),
    }
    for name, (timed, command, floor) in races.items():
        times = [(timed(command), timed(floor)) for _ in range(3 if "index" in command else 9)]
        mine, least = np.min(times, axis=0)
        tell(name, mine, f"{mine / least:.2f}× the floor of {least * 1000:,.0f} ms")
    for line in (
        "find",
        "find --order date",
        "find --color red --json",
        "info",
        "check --only exact,blank,dark,bright,tiny,shape,suffix",
    ):
        command, *options = line.split()
        tell(line[:40], until_done([ours, command, folder, "--no-refresh", *options]))


def api(library: Library) -> None:
    examples = [match.path for match in library.find(colors="green", limit=40)]
    hunt = library.hunt(seed=0)
    shares = iter(range(30, 40))  # the last colors' scores are kept

    def search_and_pyramid() -> list[Path]:
        top = library.pyramid(library.find(examples[0], limit=256))
        return [part.path for group in top.children for part in group.children]

    works = {
        "search plus pyramid": search_and_pyramid,
        "feedback round": lambda: library.find(examples[:12], examples[12:], limit=256),
        "hunt round": lambda: hunt.pick(hunt.screen(24)[0]),
        "search by colors": lambda: library.find(colors=["red", f"navy:{next(shares)}"]),
        "search by lab": lambda: library.find(examples[0], method="lab"),
    }
    for name, work in works.items():
        tell(f"API: {name}", statistics.median(seconds(work) for _ in range(7)))


def api_with_subjects(library: Library) -> None:
    examples = [match.path for match in library.find(words="a bird", limit=40)]
    texts, others = iter(phrases()), iter(examples)
    works = {
        "words, each new to the model": lambda: library.find(words=next(texts), limit=256),
        "an example": lambda: library.find(next(others), limit=256),
        "feedback round": lambda: library.find(examples[:12], examples[12:], limit=256),
        "feedback round with words": lambda: library.find(
            examples[:12], examples[12:], limit=256, words="a bird"
        ),
    }
    for name, work in works.items():
        tell(f"API: {name}", statistics.median(seconds(work) for _ in range(9)))


SURVEY = ["2", *["enter"] * 5, "escape", "1"]
SUBJECT_STEPS = {
    "survey": SURVEY,
    "search plus pyramid": "sssss",
    "feedback round": ["fr"] * 5,
    "hunt round": ["3", *["enter"] * 4, "x", "escape", "2"],
    "the prompt for words opens": "w",
    "a letter of words": [*"a tiger", "enter"],
    "words, typed at once": [f"w\x15{words}\r" for words in phrases()[:5]],
    "feedback round with words": ["fr"] * 5,
    "diagram step with words": ["1", "right", "up", "right", "up"],
}
STEPS = {
    "order and reverse": "oOooo",
    "survey": SURVEY,
    "diagram step": ["right", "up"] * 5,
    "wider, narrower, next region": "[[[[]]]]LHt",
    "search plus pyramid": "sssss",
    "feedback round": ["fr"] * 5,
    "method: lab, rgb, look": "mmm",
    "list, order, groups": "poOp",
    "hunt round": ["3", *["enter"] * 6, "x", "escape"],
    "contains this color": ["1", "a", "left", "left", "left", "a"],
    "colors and moods": [f"c\x15{it}\r" for it in ("red", "navy:30 beige", "warm", "harmonious")],
    "page, size, viewer": ["pagedown", "G", "g", "+", "-", "i", "pagedown", "i"],
    "marks": ["space", "v", "pagedown", "v", "M", "M", "y", "u", "escape", "F", "u"],
    "prompts and dialogs": [it for key in "TeU?:c" for it in (key, "escape")],
    "filter, typed at once": ["/12\r", "/\x15*7.jp*g\r", "/\x15width:150..\r"],
}
SCAN_KEYS = ["2", "enter", "s", "fr", "3", "enter", "1", "a", "left", "5", "o", "1", "a", "r"]
BROWSE_STEPS = {
    "Browse opens": "5",
    "a step in the tree": ["down", "right", "down", "right", "down", "left", "g"],
    "order and reverse": "oOooo",
    "a step among days": ["enter", "right", "down", "]", "G", "g"],
    "the filter opens": "/",
    "a letter of a text": "img_12\x15zür",
    "a letter of a glob": "\x15*7.jp*g",
    "a letter or Tab of a field": [*"\x15ca\t\t\t da\t2019\t\t iso:800..", "enter"],
    "among its neighbors, and back": ["b", "escape", "escape"],
}


def answered(terminal: FakeTerminal, key: str, wait: Callable[[], object]) -> float:
    """From a key to the last byte of its thumbnails, or if it brings none, of all that comes."""
    pressed, first, offset = time.monotonic(), len(terminal.arrivals), len(terminal.output)
    terminal.press(key)
    wait()
    last, last_picture = pressed, None
    for last, size, _ in terminal.arrivals[first:]:
        if THUMBNAIL in terminal.output[offset : offset + size]:
            last_picture = last
        offset += size
    return (last_picture or last) - pressed


def tell_keys(name: str, keys: Sequence[str], times: Sequence[float], remark: str = "") -> None:
    worst = f"at most {max(times) * 1000:,.0f} for {keys[np.argmax(times)]!r}"
    tell(f"screens: {name}", statistics.median(times), f"{worst}; {remark}")


def screens_while_scanning(folder: str) -> None:
    """Keys follow each other for as long as the first scan is shown."""
    with FakeTerminal([str(TUI_NAV), folder], size=SCREEN) as terminal:
        terminal.wait_for("sample")
        too_late = time.monotonic() + 10  # the scan of a small library is never shown
        terminal.wait_until(lambda: SCANNING in terminal.text or time.monotonic() > too_late)
        times: list[float] = []
        while len(times) < len(SCAN_KEYS) and SCANNING in terminal.text:
            times.append(answered(terminal, SCAN_KEYS[len(times)], partial(terminal.wait, 0.5)))
        if times:
            tell_keys("any key during the scan", SCAN_KEYS, times, f"{len(times)} keys")


def screens(folder: str, steps: Mapping[str, Sequence[str]]) -> None:
    """With nothing else to do."""
    with FakeTerminal([str(TUI_NAV), folder, "--no-refresh"], size=SCREEN) as terminal:
        process = psutil.Process(terminal.process.pid)

        def rest(seconds: float = 0.3) -> None:
            """A slow search sends nothing while it works."""
            process.cpu_percent()
            terminal.settle(seconds)
            while process.cpu_percent() > IDLE_PERCENT:
                terminal.settle(seconds)

        terminal.wait_for("sample")
        rest(1)
        for name, keys in steps.items():
            times, costs = [], []
            for key in keys:
                spent = sum(process.cpu_times()[:2])
                times.append(answered(terminal, key, rest))
                costs.append(sum(process.cpu_times()[:2]) - spent)
            cost = f"CPU {statistics.median(costs) * 1000:,.0f}, at most {max(costs) * 1000:,.0f}"
            tell_keys(name, keys, times, cost)
        memory = process.memory_info().rss
        print(f"screens: {memory / 1e6:,.0f} MB resident, the mapped snapshot included")


def measure(folder: Path) -> None:
    os.environ["TUI_NAV_MODEL"] = str(folder.parent / "no model")
    with Library.open(folder) as library:
        example = library.find(limit=1)[0].path
        api(library)
    commands(str(folder), str(example))
    screens(str(folder), STEPS)
    screens(str(folder), BROWSE_STEPS)
    screens_while_scanning(str(folder))
    new = [folder / f"{number}{example.suffix}" for number in range(10)]
    for path in new:
        path.write_bytes(example.read_bytes() + os.urandom(8))
    tell("refresh, 10 new files", seconds(partial(run, TUI_NAV, "index", folder)))
    for path in new:
        path.unlink()


def measure_subjects(folder: Path) -> None:
    with Library.open(folder) as library:
        api_with_subjects(library)
    search = [str(TUI_NAV), "find", str(folder), "--no-refresh", "--words", "a tiger"]
    tell("find --no-refresh --words", min(until_done(search) for _ in range(3)))
    screens(str(folder), SUBJECT_STEPS)
    screens_while_scanning(str(folder))


def prepare(folder: Path, large: Path, count: int, subjects: Floats | None) -> None:
    with Library.open(folder) as source:
        source.index()
        before = source.catalog.disk_bytes()
        derive(source, large, count, subjects)
        tell("first snapshot", seconds(partial(run, TUI_NAV, "index", large)))
        print(f"catalog: {(source.catalog.disk_bytes() - before) / count:,.0f} bytes an image")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("--subjects", action="store_true", help="FOLDER's go into your catalog")
    parser.add_argument("--keep", type=Path, help="derive into this folder, or use what is there")
    options = parser.parse_args()
    if options.count < LEAST:
        raise SystemExit(f"the searches need a COUNT of {LEAST} or more")
    pictures_in(options.folder)
    subjects = None
    if options.subjects:
        needs_model()
    if options.subjects and not (options.keep and (options.keep / "large").exists()):
        with Library.open(options.folder) as source:
            source.index(subjects=True)
            subjects = source.vectors()
    with scratch(options.keep) as home:
        large = home / "large"
        if large.exists():
            run(TUI_NAV, "index", large)
        else:
            prepare(options.folder, large, options.count, subjects)
        (measure_subjects if options.subjects else measure)(large)


if __name__ == "__main__":
    main()
