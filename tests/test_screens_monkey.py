"""Random keys, clicks and resizes."""

import os
import random
import shutil

import pytest

from tests.photos import fill, save
from tests.pilot import browsing
from tui_nav import Library
from tui_nav.tui.keys import KEYS


@pytest.mark.parametrize("each", [0, 1, 30])
@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEYS", "1"))))
async def test_random_keys_clicks_and_resizes_never_crash(
    tmp_path, each, seed, request, monkeypatch
):
    """The seed fixes every choice, and also when images arrive. A failure shows what it printed."""
    print(f"Replay: MONKEYS={seed + 1} pytest '{request.node.nodeid}'")
    chance = random.Random(seed * 100 + each)
    monkeypatch.chdir(tmp_path)  # after e, the letters of "blue" make links in ./ue
    keys = [key.keys.split(",")[0] for key in KEYS if key.label not in ("q", "Ctrl+C", ":")]
    with Library.open(fill(tmp_path, each)) as library:
        if each:
            shutil.copy(tmp_path / "red/red0.png", tmp_path / "copy.png")
            (tmp_path / "broken.jpg").touch()
        async with browsing(library, seed=seed) as user:
            await user.settle()
            for step in range(150):
                roll, (width, height) = chance.random(), user.app.size
                if step % 40 == 5:
                    print("index")
                    await user.index(library)
                elif roll < 0.05:
                    print("resize", size := (chance.randint(1, 170), chance.randint(1, 50)))
                    await user.pilot.resize_terminal(*size)
                elif roll < 0.15:
                    offset = chance.randrange(width), chance.randrange(height)
                    print("click", offset, times := chance.randint(1, 2))
                    await user.pilot.click(offset=offset, times=times)
                elif roll < 0.2 and each:
                    print("remove", gone := chance.choice(sorted(tmp_path.rglob("*.png"))))
                    gone.unlink(missing_ok=True)
                    save(tmp_path / f"new{step}.png", seed=step)
                else:
                    is_asked = user.main.prompt or user.app.screen is not user.main
                    answers = ["b l u e enter", "escape", "enter", "1 enter"]
                    print("press", typed := chance.choice(answers if is_asked else keys))
                    await user.press(typed)
                await user.settle()
            assert user.app.is_running
