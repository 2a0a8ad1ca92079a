"""Tell a terminal's answers from its user's keys."""

import re

ROLL_CALL = "\x1b[c"
"""Primary device attributes. Terminals answer in order, so this answer means "all done"."""

_REPLY = re.compile(
    rb"""(\x1b(?:
        \[[?>][\d;]*[cS]                      # device attributes, Sixel colors
      | \[[468];\d+;\d+t                      # sizes
      | (?:P>\||P[01]\$r|_G)[^\x1b]*\x1b\\    # name, current colors, Kitty status
    ))""",
    re.VERBOSE,
)
_UNFINISHED = re.compile(
    rb"\x1b(?:\[[0-?]*\$?|P(?:>|[01]\$?)?|_|(?:P>\||P[01]\$r|_G)[^\x1b]{0,200}\x1b?)?\Z"
)


def answers_roll_call(reply: bytes) -> bool:
    return reply.startswith(b"\x1b[?") and reply.endswith(b"c")


class ReplyFilter:
    """Splits input into keys and replies, however a slow link has cut it up."""

    def __init__(self) -> None:
        self.held = b""
        """The start of what may yet become a reply."""

    def feed(self, data: bytes) -> tuple[bytes, list[bytes]]:
        """Return the keys and the replies that are complete with `data`."""
        parts = _REPLY.split(self.held + data)
        self.held = b""
        if unfinished := _UNFINISHED.search(parts[-1]):
            parts[-1], self.held = parts[-1][: unfinished.start()], unfinished[0]
        return b"".join(parts[::2]), parts[1::2]

    def release(self) -> bytes:
        """Give up waiting for the rest, and return what was held."""
        held, self.held = self.held, b""
        return held
