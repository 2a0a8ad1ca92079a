"""What installing tells while it runs."""

from typing import NamedTuple

from tui_nav.text import byte_size, dotted, duration


class Step(NamedTuple):
    verb: str
    done: int
    total: int
    rate: float = 0  # bytes a second, of a download

    def __str__(self) -> str:
        if not self.rate:
            return f"{self.verb} the model, {self.done / self.total:.0%}"
        return dotted(
            f"{self.verb} {byte_size(self.done)} of {byte_size(self.total)}",
            f"{byte_size(self.rate)}/s",
            f"{duration((self.total - self.done) / self.rate)} left",
        )
