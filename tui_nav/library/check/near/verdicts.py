"""Comparing pairs of contents in workers, once for any two."""

import os
import time
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from tui_nav.catalog.store import Catalog
from tui_nav.errors import PictureError
from tui_nav.imaging.files import read_file
from tui_nav.library.check.contents import Contents
from tui_nav.library.check.findings import CheckProgress, Steps
from tui_nav.library.check.near.relation import COMPARISON_VERSION, Relation
from tui_nav.library.refresh.work import content_digest
from tui_nav.workers.dispatch import Batch, Dispatcher
from tui_nav.workers.pool import Workers, workers_for

BATCH_PAIRS = 32
BATCH_PIXELS = 30_000_000
UNSAVED_VERDICTS = 200
RECALL_PAIRS = 4096


class Original(NamedTuple):
    digest: bytes
    path: bytes
    pixels: int


class Question(NamedTuple):
    first: Original
    second: Original

    @property
    def key(self) -> tuple[bytes, bytes]:
        return self.first.digest, self.second.digest


Answer = Relation | str | None  # text is why it failed; None, that a file has changed


class Judge:
    """Workers start with the first pair that the catalog has no verdict on."""

    def __init__(self, catalog: Catalog, contents: Contents) -> None:
        self.contents = contents
        self.failures: dict[Path, str] = {}  # files that could not be compared, and why
        self._catalog = catalog
        self._workers: Workers | None = None
        self._original = cache(self._look_up)
        self._settled, self._started = 0, time.monotonic()

    def close(self) -> None:
        if self._workers:
            self._workers.close()

    def relate(self, pairs: Sequence[tuple[int, int]]) -> Steps[dict[tuple[int, int], Relation]]:
        questions = [Question(*map(self._original, pair)) for pair in pairs]
        verdicts: dict[tuple[bytes, bytes], int] = {}
        for start in range(0, len(questions), RECALL_PAIRS):
            keys = (it.key for it in questions[start : start + RECALL_PAIRS])
            verdicts |= self._catalog.verdicts(keys, COMPARISON_VERSION)
            yield CheckProgress(start, len(questions), verb="checking")
        if unknown := sorted(it for it in questions if it.key not in verdicts):
            verdicts |= yield from self._compare(unknown)
        relations = (Relation(verdicts.get(it.key, Relation.NONE)) for it in questions)
        return dict(zip(pairs, relations, strict=True))

    def _look_up(self, content: int) -> Original:
        entry = self.contents.entry(content)
        return Original(entry.digest, os.fsencode(entry), entry.width * entry.height)

    def _compare(self, questions: list[Question]) -> Steps[dict[tuple[bytes, bytes], int]]:
        verdicts: dict[tuple[bytes, bytes], int] = {}
        unsaved: dict[tuple[bytes, bytes], int] = {}

        def receive(asked: Sequence[Question], answers: Sequence[Answer]) -> None:
            self._settled += len(asked)
            for question, answer in zip(asked, answers, strict=True):
                if isinstance(answer, str):
                    first, second = (Path(os.fsdecode(it.path)) for it in question)
                    self.failures[second] = f"not compared with {first.name}: {answer}"
                elif answer is not None:
                    verdicts[question.key] = unsaved[question.key] = answer

        self._workers = self._workers or workers_for(len(questions))
        batches = (Batch(compare_files, it, receive) for it in _batched(questions))
        total = self._settled + len(questions)
        try:
            for _ in Dispatcher(self._workers).run(batches):
                if len(unsaved) >= UNSAVED_VERDICTS:
                    self._catalog.add_verdicts(unsaved, COMPARISON_VERSION)
                    unsaved.clear()
                rate = self._settled / (time.monotonic() - self._started)
                yield CheckProgress(self._settled, total, rate, verb="comparing")
        finally:
            self._catalog.add_verdicts(unsaved, COMPARISON_VERSION)
        return verdicts


def compare_files(questions: Sequence[Question]) -> list[Answer]:
    """Runs in a worker."""
    from tui_nav.library.check.near.comparing import compare
    from tui_nav.library.check.near.decoded import Decoded

    @lru_cache(maxsize=2)  # pairs in a row often have the same first picture
    def decoded(original: Original) -> Decoded | None:
        if not os.path.exists(original.path):
            return None
        data, _ = read_file(original.path)
        return Decoded(data) if content_digest(data) == original.digest else None

    def answer(question: Question) -> Answer:
        try:
            first, second = map(decoded, question)
            return compare(first, second) if first and second else None
        except PictureError as error:
            return str(error)

    return list(map(answer, questions))


def _batched(questions: Sequence[Question]) -> Iterator[list[Question]]:
    batch, pixels = [], 0
    for question in questions:
        batch.append(question)
        pixels += question.first.pixels + question.second.pixels
        if len(batch) == BATCH_PAIRS or pixels > BATCH_PIXELS:
            yield batch
            batch, pixels = [], 0
    if batch:
        yield batch
