"""Comparing the pixels of candidates in workers, once for any two contents."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import lru_cache, partial
from typing import NamedTuple

from tui_nav.catalog.store import Catalog, DigestPair
from tui_nav.errors import PictureError, UnreadableFileError
from tui_nav.imaging.files import read_file
from tui_nav.imaging.picture import LOSSLESS, Picture
from tui_nav.library.check.aligning import Decoded, alignments, comparable
from tui_nav.library.check.likeness import LIKENESS_VERSION, History, is_copy
from tui_nav.library.refresh.work import content_digest
from tui_nav.workers.dispatch import Batch, Dispatcher
from tui_nav.workers.pool import Workers, workers_for

BATCH_PAIRS = 32
BATCH_PIXELS = 50_000_000
UNSAVED_VERDICTS = 200
RECALL_PAIRS = 4096
GUESSED_QUALITY = 75  # at most, since only JPEG tells how coarsely it was compressed


class Original(NamedTuple):
    digest: bytes
    path: bytes
    pixels: int


Question = tuple[Original, Original]


class Judge:
    """Workers start with the first pair that the catalog has no verdict on."""

    def __init__(self, catalog: Catalog, *, squared: bool = False) -> None:
        """With `squared`, a picture that was squeezed into a square counts as a copy."""
        self._test = f"{LIKENESS_VERSION} squared" if squared else str(LIKENESS_VERSION)
        self._compare_files = partial(compare_files, squared=squared)
        self._catalog = catalog
        self._workers: Workers | None = None

    def close(self) -> None:
        if self._workers:
            self._workers.close()

    def decide(self, questions: Sequence[Question]) -> Generator[int, None, list[bool]]:
        """Whether each is a pair of copies. Yields how many are settled."""
        verdicts: dict[DigestPair, bool] = {}
        for start in range(0, len(questions), RECALL_PAIRS):
            pairs = map(_key, questions[start : start + RECALL_PAIRS])
            verdicts |= {k: bool(v) for k, v in self._catalog.verdicts(pairs, self._test).items()}
            yield len(verdicts)
        if unknown := sorted(it for it in questions if _key(it) not in verdicts):
            with closing(self._compare(unknown, verdicts)) as pulses:
                for _ in pulses:
                    yield len(verdicts)
        return [verdicts[_key(it)] for it in questions]

    def _compare(
        self, questions: list[Question], verdicts: dict[DigestPair, bool]
    ) -> Generator[None]:
        unsaved: dict[DigestPair, bool] = {}

        def receive(asked: Sequence[Question], answers: Sequence[bool | str]) -> None:
            for question, answer in zip(asked, answers, strict=True):
                verdicts[_key(question)] = answer is True
                if not isinstance(answer, str):  # else a later run may do better
                    unsaved[_key(question)] = answer

        self._workers = self._workers or workers_for(len(questions))
        batches = (Batch(self._compare_files, it, receive) for it in _batched(questions))
        try:
            for _ in Dispatcher(self._workers).run(batches):
                if len(unsaved) >= UNSAVED_VERDICTS:
                    self._catalog.add_verdicts(unsaved, self._test)
                    unsaved.clear()
                yield
        finally:
            self._catalog.add_verdicts(unsaved, self._test)


def compare_files(questions: Sequence[Question], *, squared: bool) -> list[bool | str]:
    """Runs in a worker. Gives a verdict on each pair, or the reason why there is none."""

    @lru_cache(maxsize=2)  # pairs in a row often have the same first picture
    def decoded(original: Original) -> Decoded:
        data, _ = read_file(original.path)
        if content_digest(data) != original.digest:
            raise UnreadableFileError("changed since it was indexed")
        return comparable(data)

    def answer(question: Question) -> bool | str:
        try:
            return are_copies(decoded(question[0]), decoded(question[1]), squared)
        except PictureError as error:
            return str(error)

    return list(map(answer, questions))


def are_copies(first: Decoded, second: Decoded, squared: bool = False) -> bool:
    quality = min(_quality(first.picture), _quality(second.picture))
    posterized = (first.picture.format == "GIF") != (second.picture.format == "GIF")
    return any(
        is_copy(small, large, History(quality, posterized, scale, turned, resampled))
        for small, large, scale, turned, resampled in alignments(first, second, squared)
    )


def _quality(picture: Picture) -> int:
    is_known = picture.format == "JPEG" or picture.quality == LOSSLESS
    return picture.quality if is_known else min(picture.quality, GUESSED_QUALITY)


def _key(question: Question) -> DigestPair:
    first, second = sorted(it.digest for it in question)
    return first, second


def _batched(questions: Sequence[Question]) -> Iterator[list[Question]]:
    batch, pixels = [], 0
    for question in questions:
        batch.append(question)
        pixels += question[0].pixels + question[1].pixels
        if len(batch) == BATCH_PAIRS or pixels > BATCH_PIXELS:
            yield batch
            batch, pixels = [], 0
    if batch:
        yield batch
