"""`find --sample` and `Library.sample`."""

import json

import numpy as np
import pytest

from tests.photos import COLORS, save
from tui_nav import Library, TuiNavError
from tui_nav.search import covering
from tui_nav.search.arrays import normalized


def folders(matches):
    return sorted(it.path.parent.name for it in matches)


def none_is_poor(rows):
    return np.zeros(len(rows), bool)


def test_a_sample_takes_rare_kinds_and_obeys_the_other_terms(tmp_path, command):
    for color, count in zip(COLORS, (30, 3, 3, 3), strict=True):
        for number in range(count):
            save(tmp_path / color / f"{number}.png", color, 100 * len(color) + number, noise=15)
    save(tmp_path / "junk/blank.png", (0, 0, 0), noise=0)
    lines = command("find", tmp_path, "--sample", "4", "--json").lines
    with Library.open(tmp_path) as library:
        four = library.sample(4)
        assert folders(four) == sorted(COLORS)
        assert [json.loads(it)["path"] for it in lines] == [str(it.path) for it in four]
        assert folders(library.sample(3, filter="!green")) == ["blue", "red", "yellow"]
        assert folders(library.sample(1, colors="#d21e1e")) == ["red"]
        assert len({it.path for it in library.sample(100)}) == 40
        assert library.sample(0) == library.sample(5, filter="nothing") == []
        with pytest.raises(TuiNavError, match="0 or more"):
            library.sample(-1)
    by_name = command("find", tmp_path, "--sample", "4", "--order", "name").lines
    assert by_name == sorted(str(it.path) for it in four)
    assert len(command("find", tmp_path, "--sample", "25", "--color", "red").lines) == 25
    assert command("find", tmp_path, "--sample", "4", "-n", "2").status == 2


@pytest.mark.parametrize("seed", range(2))
def test_rare_kinds_among_many_come_before_oddities(seed):
    random = np.random.default_rng(seed)
    kinds = random.permutation(np.repeat(np.arange(40), [3000] * 6 + [4] * 6 + [1] * 28))
    noise = 0.4 * random.standard_normal((len(kinds), 96))
    vectors = normalized(np.float32(random.standard_normal((40, 96))[kinds] + noise))
    sample = covering.covering(np.arange(len(kinds)), vectors.__getitem__, 16, none_is_poor)
    assert set(kinds[sample]) >= set(range(12))


@pytest.mark.parametrize("count", [1, 16, 17, 100, 332, 333, 400])
def test_a_sample_of_any_size_has_no_repeats_even_among_copies(monkeypatch, count):
    for name, value in {"POOL": 64, "MOST_FROM_POOL": 16, "SCOUTS": 8}.items():
        monkeypatch.setattr(covering, name, value)
    vectors = np.eye(5, dtype=np.float32)[np.arange(333) % 5]
    sample = covering.covering(np.arange(333), vectors.__getitem__, count, none_is_poor)
    assert len(sample) == len(set(sample)) == min(count, 333)
