"""Making one part anew for the pictures that lack it, and leaving their other parts alone."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial

from tui_nav.catalog.store import Catalog
from tui_nav.descriptor import Rows
from tui_nav.library.collection import Collection
from tui_nav.library.refresh.indexer import COMMIT_SECONDS
from tui_nav.library.refresh.run import Plan
from tui_nav.library.refresh.work import Content, make_part
from tui_nav.library.report import Progress, rate_since
from tui_nav.parts import Part
from tui_nav.workers.dispatch import Batch, Dispatcher
from tui_nav.workers.pool import workers_for

BATCH_FILES = 16


def complete(
    catalog: Catalog, collection: Collection, part: Part, rows: Rows, plan: Plan
) -> Generator[Progress, None, Rows]:
    """Store the part for these rows, in their order. Returns those that have it in the end."""
    digests = collection.files["digest"][rows].tolist()
    done = catalog.having(part, digests)
    names = dict(zip(digests, collection.table(rows).names, strict=True))
    wanted = [Content(it, collection.prefix + name) for it, name in names.items() if it not in done]
    if wanted:
        yield from _make(catalog, part, wanted, plan)
        done = catalog.having(part, digests)
    return rows.compress([digest in done for digest in digests])


def _make(catalog: Catalog, part: Part, wanted: list[Content], plan: Plan) -> Generator[Progress]:
    unsaved: dict[bytes, bytes] = {}
    settled = 0

    def receive(contents: Sequence[Content], records: Sequence[bytes | str]) -> None:
        nonlocal settled
        settled += len(contents)
        for content, record in zip(contents, records, strict=True):
            if isinstance(record, bytes):
                unsaved[content.digest] = record

    batches = (
        Batch(partial(make_part, part), wanted[start : start + BATCH_FILES], receive)
        for start in range(0, len(wanted), BATCH_FILES)
    )
    started = saved = time.monotonic()
    try:
        with closing(workers_for(len(wanted), plan.jobs, plan.scheduler)) as workers:
            for _ in Dispatcher(workers).run(batches):
                if (now := time.monotonic()) - saved > COMMIT_SECONDS:
                    catalog.add_parts(part, unsaved)
                    unsaved.clear()
                    saved = now
                rate = rate_since(started, settled)
                yield Progress(settled, len(wanted), rate, verb=f"reading {part.name}")
    finally:
        catalog.add_parts(part, unsaved)
