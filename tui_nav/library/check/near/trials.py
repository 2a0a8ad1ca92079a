"""The test for near duplicates, as the judge hands it to workers."""

from collections.abc import Sequence
from functools import lru_cache

from tui_nav.library.check.judge import Answer, Judge, Question, Test, answers
from tui_nav.library.check.near.relation import COMPARISON_VERSION, Relation
from tui_nav.library.check.steps import Steps


def relate(judge: Judge, pairs: list[tuple[int, int]]) -> Steps[dict[tuple[int, int], Relation]]:
    verdicts = yield from judge.ask(Test(COMPARISON_VERSION, compare_files, 32), sorted(pairs))
    return {pair: Relation(verdicts[pair]) for pair in pairs}


def compare_files(questions: Sequence[Question]) -> list[Answer]:
    """Runs in a worker."""
    from tui_nav.library.check.near.comparing import compare
    from tui_nav.library.check.near.decoded import Decoded

    # Pairs in a row often have the same first picture.
    decoded = lru_cache(maxsize=2)(lambda original: Decoded(original.read()))
    return answers(lambda first, second: compare(decoded(first), decoded(second)), questions)
