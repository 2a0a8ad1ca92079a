"""What matching two pictures has shown."""

import struct
from typing import NamedTuple, Self

# Raise this with any change to how twins are found or to the pixels given: they are found anew.
MATCHING_VERSION = "5"

_STORED = struct.Struct("<3h")  # in thousandths


class Verdict(NamedTuple):
    """The leads are those of the first picture over the second, and add up along a chain."""

    score: float = 0  # zero unless they are twins
    lead: float = 0  # in how much it shows, and how well
    sharper: float = 0  # the logarithm of the ratio of their finest detail

    def reversed(self) -> "Verdict":
        return Verdict(self.score, -self.lead, -self.sharper)

    def pack(self) -> int:
        return int.from_bytes(_STORED.pack(*(round(1000 * it) for it in self)))

    @classmethod
    def unpack(cls, number: int) -> Self:
        return cls(*(it / 1000 for it in _STORED.unpack(number.to_bytes(_STORED.size))))
