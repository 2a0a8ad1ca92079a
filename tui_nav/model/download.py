"""Getting the publisher's files, and making sure that they are those."""

import hashlib
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from tui_nav.errors import ModelError
from tui_nav.model import publisher
from tui_nav.model.location import cause_of, size_of
from tui_nav.model.publisher import PublishedFile
from tui_nav.model.steps import Step

TIMEOUT_SECONDS = 30
PIECE_BYTES = 1 << 22


def download(folder: Path) -> Iterator[Step]:
    """Fetch what the folder still lacks, and verify it all."""
    started, fetched = time.monotonic(), 0
    for file in publisher.FILES:
        path = folder / file.name
        if size_of(path) >= file.size:
            continue
        others = sum(size_of(folder / it.name) for it in publisher.FILES if it != file)
        with path.open("ab") as target, closing(_pieces(file, target.tell())) as pieces:
            for place, piece in pieces:
                target.truncate(place)  # not every server resumes
                target.write(piece)
                fetched += len(piece)
                rate = fetched / max(time.monotonic() - started, 1e-3)
                done = others + place + len(piece)
                yield Step("downloading", done, publisher.download_bytes(), rate)
    if wrong := (yield from _first_wrong(folder)):
        (folder / wrong.name).unlink()
        raise ModelError(
            f"{wrong.name} arrived damaged, and was deleted: run `tui-nav model install` again"
        )


def verify(folder: Path) -> Iterator[Step]:
    """For a folder of the user's, which is only read."""
    try:
        # All at once: each may take a trip to a machine with internet.
        if urls := [it.url for it in publisher.FILES if not (folder / it.name).is_file()]:
            raise ModelError(
                f"{folder} lacks the publisher's files: put {' and '.join(urls)} there"
            )
        wrong = yield from _first_wrong(folder)
    except OSError as error:
        raise ModelError(f"cannot read {error.filename or folder}: {cause_of(error)}") from error
    if wrong:
        raise ModelError(
            f"{folder / wrong.name} is not that of {publisher.NAME}: get it from {wrong.url}"
        )


def _first_wrong(folder: Path) -> Generator[Step, None, PublishedFile | None]:
    done = 0
    for file in publisher.FILES:
        digest = hashlib.sha256()
        with (folder / file.name).open("rb") as source:
            if size_of(folder / file.name) != file.size:
                return file
            while piece := source.read(PIECE_BYTES):
                digest.update(piece)
                done += len(piece)
                yield Step("verifying", done, publisher.download_bytes())
        if digest.hexdigest() != file.sha256:
            return file
    return None


def _pieces(file: PublishedFile, place: int) -> Generator[tuple[int, bytes]]:
    """The rest of the file, each piece with its place."""
    headers = {"Range": f"bytes={place}-"} if place else {}
    with (
        _explaining(file),
        urlopen(Request(file.url, headers=headers), timeout=TIMEOUT_SECONDS) as response,
    ):
        if response.status != HTTPStatus.PARTIAL_CONTENT:
            place = 0
        if response.length not in (None, file.size - place):  # such as a proxy's login page
            raise HTTPException("the server sent another file")
        while place < file.size:
            if not (piece := response.read1(min(PIECE_BYTES, file.size - place))):
                raise HTTPException("the connection broke")
            yield place, piece
            place += len(piece)


@contextmanager
def _explaining(file: PublishedFile) -> Iterator[None]:
    try:
        yield
    except (OSError, HTTPException, ValueError) as error:
        is_wrapped = isinstance(error, URLError) and not isinstance(error, HTTPError)
        cause = cause_of(getattr(error, "reason", error) if is_wrapped else error)
        raise ModelError(
            f"cannot download {file.url} ({cause}): "
            "run `tui-nav model install` again to resume, or use --from"
        ) from error
