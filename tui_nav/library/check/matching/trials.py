"""The two tests for twins, as the judge hands them to workers."""

from collections.abc import Sequence
from functools import lru_cache, partial

from tui_nav.library.check.judge import Answer, Original, Question, Test, answers
from tui_nav.library.check.matching.verdict import MATCHING_VERSION

SMALL_EDGE = 160  # or up to twice that


def match_files(questions: Sequence[Question], *, thorough: bool) -> list[Answer]:
    """Runs in a worker."""
    from PIL.Image import Image

    from tui_nav.imaging.decode import decode
    from tui_nav.imaging.display import flatten, open_thumbnail
    from tui_nav.library.check.matching.comparing import Candidate, compare

    @lru_cache(maxsize=16)
    def candidate(it: Original) -> Candidate:
        def picture(edge: int) -> Image:
            return flatten(decode(it.read(), edge).image)

        small = open_thumbnail(it.thumbnail) if it.thumbnail else picture(SMALL_EDGE)
        return Candidate(small, it.pixels, picture)

    def answer(first: Original, second: Original) -> int:
        return compare(candidate(first), candidate(second), thorough=thorough).pack()

    return answers(answer, questions)


QUICK = Test(f"twins {MATCHING_VERSION}", partial(match_files, thorough=False), 96, True)
THOROUGH = Test(f"twins {MATCHING_VERSION} sift", partial(match_files, thorough=True), 16, True)
