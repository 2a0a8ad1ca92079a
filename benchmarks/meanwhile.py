"""How quickly keys answer while subjects are computed, in a folder that has none yet.

It times an arrow key until the cursor has moved, on a simulated terminal. It needs the model.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks.pictures import needs_model, pictures_in
from benchmarks.scratch import scratch
from benchmarks.timing import TUI_NAV, run
from tests.terminal import FakeTerminal

PRESSES = 100
LEAST = 2000  # pictures, so that their subjects outlast the presses
CURSOR = "▗" + "▄" * 12  # the top of its frame


def latencies(terminal: FakeTerminal) -> list[float]:
    def until_moved(key: str) -> float:
        terminal.wait(0.1)
        before, pressed = terminal.text.index(CURSOR), time.monotonic()
        terminal.press(key)
        terminal.wait_until(lambda: terminal.text.find(CURSOR) not in (before, -1))
        return terminal.arrivals[-1][0] - pressed

    return [until_moved(key) for key in ["right", "left"] * (PRESSES // 2)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    pictures_in(folder, least=LEAST)
    needs_model()
    with scratch() as home:
        run(TUI_NAV, "index", folder)
        cases = {
            "without the model": ({"TUI_NAV_MODEL": str(home)}, "cred\r", "red ·"),
            "one worker, unasked": ({}, "cred\r", "subjects "),
            "all workers, for words": ({}, "wa tiger\r", "/s ·"),
        }
        for name, (environment, keys, sign) in cases.items():
            with FakeTerminal([str(TUI_NAV), str(folder)], env=environment) as terminal:
                terminal.wait_for("sample")
                terminal.press(keys)
                terminal.wait_for(sign)
                terminal.wait(2)
                median, slow = np.percentile(latencies(terminal), [50, 95]) * 1000
                print(f"{name}: median {median:.0f} ms, 95% within {slow:.0f} ms", flush=True)
                terminal.press("q")
                terminal.wait_for_exit()


if __name__ == "__main__":
    main()
