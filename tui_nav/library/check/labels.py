"""Images that belong in another class, or in none."""

from collections.abc import Sequence

import numpy as np

from tui_nav.descriptor import Floats, Rows
from tui_nav.library.check.check import Check
from tui_nav.library.check.finding import LabelBasis, WrongLabel
from tui_nav.library.check.steps import Steps, checking, in_steps
from tui_nav.library.check.suspects import ruled
from tui_nav.library.collection import Bytes
from tui_nav.library.dataset import classes_of
from tui_nav.library.entry import Entry
from tui_nav.library.methods import LOOK, SUBJECT, resolve_method
from tui_nav.search.arrays import best
from tui_nav.search.classes.misfits import FEWEST, NO_CLASS, Vectors, Verdicts, judge
from tui_nav.search.subject import SubjectSpace, unit_vectors

# More than in a search, since a class tends to have a look that its own pictures reveal.
LOOK_WEIGHT = 0.6
LEAST_DOUBT = {SUBJECT: 0.0, LOOK: 0.45}  # in log odds


def find(check: Check, kinds: Sequence[str]) -> Steps[list[WrongLabel]]:
    collection = check.collection
    labeled, classes, names = classes_of(collection)
    method = resolve_method(collection, among=labeled)
    seen = collection.subjects.has[labeled] | (method == LOOK)
    rows, classes = labeled[seen], classes[seen]
    scores, suggested = yield from verdicts(
        collection.subjects, collection.miniatures, rows, classes, method
    )
    judged = int(np.count_nonzero(~np.isnan(scores)))
    check.label_basis = LabelBasis(method, judged, len(labeled) - len(rows), len(rows) - judged)
    if not judged:
        check.gaps[check.ours.root] = f"labels need a class folder of {FEWEST} different images"

    misfits = np.flatnonzero(scores > 0.5)
    if len(misfits):
        yield from check.search_links()
    found = []
    for part, progress in in_steps(misfits[best(scores[misfits])].tolist()):
        for at in part:
            path, ruling = ruled(check, Entry(collection, int(rows[at])))
            better = None if suggested[at] == NO_CLASS else names[suggested[at]]
            score = round(float(scores[at]), 4)
            found.append(WrongLabel(path, names[classes[at]], better, score, **ruling.fields))
        yield progress
    return found


def verdicts(
    space: SubjectSpace, miniatures: Bytes, rows: Rows, classes: Rows, method: str
) -> Steps[Verdicts]:
    """For the images in these rows, each of which is in a class."""

    def looks(some: Rows) -> Floats:
        return space.looks[rows[some]]

    vectors = Vectors(looks, looks, lambda some: miniatures[rows[some]].astype(np.float32))
    if method == SUBJECT:
        vectors = vectors._replace(
            contrasted=lambda some: space.vectors(rows[some], LOOK_WEIGHT),
            plain=lambda some: unit_vectors(space.subjects[rows[some]]),
        )
    return checking(judge(classes, vectors, LEAST_DOUBT[method]), len(rows))
