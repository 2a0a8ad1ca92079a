"""Pictures that are far from all of a class."""

import numpy as np

from tui_nav.descriptor import Floats, Rows
from tui_nav.search.arrays import by_chunks, members_of, spread
from tui_nav.search.pyramid import VectorsOf

PEERS = 512  # of each class, among which a picture's nearest are sought
NEAREST_SHARE = 0.05  # of the peers: a few strays of one kind do not vouch for each other
POOLING = 12  # in a class of this size, its own spread counts as much as that of all classes
STRAY = 4.0  # standard deviations beyond the usual distance
LEAST_POOLED = 0.8  # of the spread of all classes: in a very even class, any change stands out
LEAST_SPREAD = 0.1  # of the usual distance
LEAST_DISTANCE = 1e-3
MEDIAN_TO_DEVIATION = 1.4826


class Distances:
    """How far pictures lie from their nearest in a class, beside what is usual in that class."""

    def __init__(self, classes: Rows, vectors_of: VectorsOf) -> None:
        self._vectors_of = vectors_of
        self._peers = [it[spread(len(it), PEERS)] for it in members_of(classes)]
        among = [self._to_class(peers, number) for number, peers in enumerate(self._peers)]
        usual = np.array(list(map(np.median, among)))
        deviations = [abs(it - its_usual) for it, its_usual in zip(among, usual, strict=True)]
        sizes = np.array(list(map(len, among)))
        trust = sizes / (sizes + POOLING)
        pooled = np.median(np.concatenate([it[it > 0] for it in deviations] + [[0]]))
        spreads = trust * list(map(np.median, deviations)) + (1 - trust) * pooled
        spreads = spreads.clip(min=LEAST_POOLED * pooled)
        self._spreads = (
            np.maximum(MEDIAN_TO_DEVIATION * spreads, LEAST_SPREAD * usual) + LEAST_DISTANCE
        )
        self._usual = usual

    def beyond(self, rows: Rows, classes: Rows) -> Floats:
        """By how many standard deviations each picture is a stray in the class given for it."""
        distances = np.empty(len(rows), np.float32)
        for number, places in enumerate(members_of(classes)):
            distances[places] = self._to_class(rows[places], number)
        return np.asarray((distances - self._usual[classes]) / self._spreads[classes] - STRAY)

    def _to_class(self, rows: Rows, number: int) -> Floats:
        peers = self._peers[number]
        vectors = self._vectors_of(peers)
        count = min(max(2, int(NEAREST_SHARE * len(peers))), (len(peers) - 1) // 2)

        def distances(part: slice) -> Floats:
            each = 1 - self._vectors_of(rows[part]) @ vectors.T
            each[rows[part, None] == peers] = np.inf
            return np.asarray(np.partition(each, count)[:, :count].mean(axis=1))

        return by_chunks(distances, len(rows))
