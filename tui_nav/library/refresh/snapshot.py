"""How a collection is kept: a snapshot of arrays, and a small tail of later changes."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import field
from typing import Any

import numpy as np
from xxhash import xxh3_128_hexdigest

from tui_nav.catalog.arrayfile import ArrayFile, Arrays, ArrayWriter
from tui_nav.catalog.snapshots import PASSING_PREFIX, PREFIX
from tui_nav.catalog.store import Catalog
from tui_nav.descriptor import DESCRIPTOR, Records
from tui_nav.frozen import frozen
from tui_nav.library.collection import (
    TEXT_NAMES,
    Collection,
    Mask,
    PicturesOf,
    best_dates,
    file_columns,
    picture_columns,
)
from tui_nav.library.copies import NO_SPARES, Spares
from tui_nav.library.outline import NO_OUTLINE, Outline
from tui_nav.library.refresh.files import Fault, Files, Skipped
from tui_nav.library.refresh.source import Source
from tui_nav.library.texts import TextCoder, Texts
from tui_nav.parts import DAMAGE_VERSION, PARTS, on_demand_parts
from tui_nav.search.arrays import CHUNK, spread
from tui_nav.search.look import Projection
from tui_nav.search.tree import ColorTree

LAYOUT_VERSION = 10  # raise it with any change to the arrays: an outdated snapshot is made anew
DRIFT = 5  # the tree and the projection are fitted again once a fifth of the library has changed
FITTING_SAMPLE = 6000

Coders = Mapping[str, TextCoder]


def snapshot_version() -> str:
    parts = (f"{part.name} {part.oldest}-{part.version}" for part in PARTS)
    return ", ".join([str(LAYOUT_VERSION), f"damage {DAMAGE_VERSION}", *parts])


def _bulk() -> set[str]:
    """The arrays that are too large to verify on the way to the first screen. A refresh does it."""
    on_demand = (part.name for part in on_demand_parts())
    return {"vectors", "layouts", "lab", "rgb", "miniatures", "settings", "folded", *on_demand}


@frozen
class Snapshot:
    """A collection, with what it is made of."""

    collection: Collection
    file: ArrayFile
    tail: Arrays


@frozen
class Changes:
    kept: Mask = field(default_factory=lambda: np.zeros(0, bool))  # over the last snapshot's rows
    arrived: Files = field(default_factory=Files)
    failures: Mapping[bytes, Fault] = field(default_factory=dict)
    skipped: Skipped = field(default_factory=Skipped)


class SnapshotStore:
    """The snapshot of one library."""

    def __init__(self, catalog: Catalog, source: Source) -> None:
        self._catalog = catalog
        self._snapshots = catalog.snapshots
        self._root, self._listed = source.root, source.given
        prefix = PREFIX if source == Source(source.root) else PASSING_PREFIX
        choice = source.root, source.listed, source.folders, source.exclude, source.hidden
        self._name = prefix + xxh3_128_hexdigest(ascii(choice).encode())
        self._spares = NO_SPARES

    def open(self) -> Snapshot | None:
        file = self._snapshots.open(f"{self._name}.snapshot")
        if (
            not file
            or file.notes["version"] != snapshot_version()
            or not file.is_intact(file.contents.keys() - _bulk())
        ):
            return None
        tail = self._snapshots.open(f"{self._name}.tail")
        if tail is None or tail.notes["after"] != file.seal or not tail.is_intact(tail.contents):
            return self._snapshot(file, {}, file.notes)
        return self._snapshot(file, tail.arrays(), tail.notes)

    def spares(self) -> Spares:
        file = self._snapshots.open(f"{self._name}.spares")
        if not file or file.notes["version"] != snapshot_version():
            return NO_SPARES
        if file.seal != self._spares.seal and file.is_intact(file.contents):
            self._spares = Spares(file.seal, file.arrays()["files"])
        return self._spares

    def keep_spares(self, spares: Records) -> None:
        """With the notes and the array by which `forget` tells whether a snapshot must go."""
        notes = {"version": snapshot_version(), "root": os.fsdecode(self._root), "failures": {}}
        if spares.tobytes() != self.spares().records.tobytes():
            self._snapshots.write(
                f"{self._name}.spares", lambda to: _put(to, {"files": spares}, notes)
            )

    def can_build_on(self, snapshot: Snapshot) -> bool:
        """Whether it is whole, and the catalog that it came from is still there."""
        file = snapshot.file
        return file.notes["catalog"] == self._catalog.identity() and file.is_intact(
            _bulk() & file.contents.keys()
        )

    def revise(
        self, last: Snapshot | None, changes: Changes, pictures_of: PicturesOf, *, keep: bool
    ) -> Snapshot:
        """The snapshot after `last`. Unless it is to be kept, nobody else will ever see it."""
        notes: dict[str, Any] = {
            "version": snapshot_version(),
            "catalog": self._catalog.identity(),
            "root": os.fsdecode(self._root),
            "failures": {os.fsdecode(name): why for name, why in sorted(changes.failures.items())},
            "skipped": vars(changes.skipped),
        }
        if last:
            coders = {name: TextCoder(it.values) for name, it in last.collection.texts.items()}
            if tail := _grown_tail(last, changes, pictures_of, coders):
                notes |= {"after": last.file.seal, **_values(coders)}
                if keep:
                    self._snapshots.write(f"{self._name}.tail", lambda to: _put(to, tail, notes))
                return self._snapshot(last.file, tail, notes)

        kept = [last.collection.table(np.flatnonzero(changes.kept))] if last else []
        files = Files.join([*kept, changes.arrived]).sorted()

        def fill(writer: ArrayWriter) -> dict[str, Any]:
            coders = {name: TextCoder() for name in TEXT_NAMES}
            fitted = _fit_and_put(writer, files, pictures_of, coders)
            return _put(writer, fitted, notes | _values(coders))

        file = self._snapshots.write(f"{self._name}.snapshot" if keep else None, fill)
        if keep:
            self._snapshots.remove(f"{self._name}.tail")
        return self._snapshot(file, {}, file.notes)

    def _snapshot(self, file: ArrayFile, tail: Arrays, notes: dict[str, Any]) -> Snapshot:
        arrays = file.arrays(tail)
        outline = tail.get("whole outline", arrays.pop("outline"))
        alive = np.ones(len(arrays["files"]), bool)
        alive[tail.get("gone", [])] = False
        collection = Collection(
            root=self._root,
            tree=ColorTree(arrays.pop("nodes")),
            projection=Projection(*map(arrays.pop, ("mean", "axes", "older_axes"))),
            sorted_rows=file.contents["files"]["rows"],
            alive=alive,
            outline=Outline(*outline),
            listed=self._listed,
            failures={os.fsencode(name): Fault(*why) for name, why in notes["failures"].items()},
            skipped=Skipped(**notes["skipped"]),
            texts={name: Texts(arrays.pop(name), notes[name]) for name in TEXT_NAMES},
            parts={  # zeros take no memory until they are written to
                part.name: arrays.pop(part.name, np.zeros(len(alive), part.record))
                for part in on_demand_parts()
            },
            **arrays,
        )
        return Snapshot(collection, file, tail)


def _grown_tail(
    last: Snapshot, changes: Changes, pictures_of: PicturesOf, coders: Coders
) -> Arrays | None:
    """The tail with the changes in it, or None if it is time for a new snapshot."""
    before, arrived = last.collection, changes.arrived
    gone = np.flatnonzero(~changes.kept)
    arrivals = len(before.alive) - before.sorted_rows + len(arrived)
    if max(arrivals, len(gone)) * DRIFT > before.sorted_rows:
        return None
    pieces = [last.tail, file_columns(arrived)]
    for rows in _chunks(len(arrived)):
        some = arrived.records[rows]
        columns = _columns(some, pictures_of(some["digest"].tolist()), before.projection, coders)
        pieces.append({**columns, "leaves": before.tree.leaves(columns["medians"])})
    tail = {
        name: np.concatenate([piece[name] for piece in pieces if name in piece])
        for name in [*pieces[1], *pieces[2]]
    }
    for part in on_demand_parts():
        if part.name not in last.file.contents:
            if tail["has"][part.name].any():
                return None
            del tail[part.name]
    if not last.file.has_room(tail):
        return None
    outline = before.outline.including(arrived.names, before.name)
    return {**tail, "gone": gone, "whole outline": np.stack(outline)}


def _fit_and_put(
    writer: ArrayWriter, files: Files, pictures_of: PicturesOf, coders: Coders
) -> Arrays:
    """Write all columns, with room for a tail. Returns what was fitted to them."""
    room = len(files) + len(files) // DRIFT
    sample = pictures_of(files.records["digest"][spread(len(files), FITTING_SAMPLE)].tolist())
    projection = Projection.fit(sample["descriptor"])
    for name, column in file_columns(files).items():
        writer.append(name, column, 2 * len(column) if name in ("names", "folded") else room)
    quantiles = np.empty(len(files), DESCRIPTOR["quantiles"])
    medians = np.empty((len(files), 3), np.int16)
    unused = {part.name: part.record for part in on_demand_parts()}  # these get no column
    for place, rows in enumerate(_chunks(len(files))):
        some = files.records[rows]
        is_sampled = len(sample) == len(files)
        pictures = sample[rows] if is_sampled else pictures_of(some["digest"].tolist())
        columns = _columns(some, pictures, projection, coders)
        for name in [name for name in unused if pictures["has"][name].any()]:
            zeros = np.zeros(CHUNK, unused.pop(name))
            for _ in range(place):
                writer.append(name, zeros, room)
        for name, column in columns.items():
            if name not in unused:
                writer.append(name, column, room)
        quantiles[rows], medians[rows] = pictures["descriptor"]["quantiles"], columns["medians"]
    tree = ColorTree.build(quantiles, medians)
    writer.append("leaves", tree.leaves(medians), room)
    outline = NO_OUTLINE.including(files.names, files.names.__getitem__)
    return {"nodes": tree.nodes, "outline": np.stack(outline), **vars(projection)}


def _columns(files: Records, pictures: Records, projection: Projection, coders: Coders) -> Arrays:
    on_demand = {part.name: pictures[part.name] for part in on_demand_parts()}
    descriptors = pictures["descriptor"]
    texts = {name: coder(descriptors["facts"][name]) for name, coder in coders.items()}
    others = {"dates": best_dates(descriptors["facts"], files), "has": pictures["has"]}
    return picture_columns(descriptors, projection) | texts | on_demand | others


def _values(coders: Coders) -> dict[str, list[str]]:
    return {name: coder.values for name, coder in coders.items()}


def _chunks(count: int) -> Iterator[slice]:
    """At least one, even if it is empty."""
    return (slice(start, start + CHUNK) for start in range(0, count or 1, CHUNK))


def _put(writer: ArrayWriter, arrays: Arrays, notes: dict[str, Any]) -> dict[str, Any]:
    for name, array in arrays.items():
        writer.append(name, array)
    return notes
