"""What comparing two files has shown."""

from enum import IntFlag

# Raise this with any change to the comparison or to the pixels that it is given: it is made anew.
COMPARISON_VERSION = "2"


class Relation(IntFlag):
    """The numbers are stored."""

    NONE = 0
    ALIKE = 1  # enough for a leak
    DUPLICATE = 2  # the same picture saved again, not another shot
    FIRST_COVERED = 4  # the second file has all that the first has
    SECOND_COVERED = 8
    FIRST_ENLARGED = 16  # it has more pixels than the second, but no more detail
