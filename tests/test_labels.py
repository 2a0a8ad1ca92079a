"""`check --only labels`, and the arithmetic behind it."""

import json
import shutil

import numpy as np
import pytest

from benchmarks.labels import moved, synthetic, verdicts_of
from tests.photos import COLORS, check, picture, put, save
from tui_nav.search.classes.misfits import NO_CLASS


def flagged(verdicts):
    return set(np.flatnonzero(verdicts.scores > 0.5).tolist())


@pytest.fixture
def data(tmp_path):
    """Three colors in two splits, a blue picture among the red, and images without a label."""
    for place, color in enumerate(list(COLORS)[:3]):
        for number in range(12):
            split = "train" if number < 8 else "test"
            save(tmp_path / "data" / split / color / f"{number}.png", color, 100 * place + number)
    save(tmp_path / "data/test/red/wrong.png", "blue", 900)
    save(tmp_path / "data/train/yellow/alone.png", "yellow", 901)
    save(tmp_path / "data/unsorted/any.png", "green", 902)
    return tmp_path / "data"


def test_a_wrong_label_is_found_by_look_and_only_when_asked_for(data, command):
    plain = command("check", data)
    assert plain.lines[-1] == f"Look for wrong labels: tui-nav check {data} --only labels"
    assert "wrong.png" not in plain.out.decode()
    assert not check(data, only="all").labels

    asked = command("check", data, "--only", "labels", "--json")
    found, wrong = json.loads(asked.out), f"{data}/test/red/wrong.png"
    (only,) = found["labels"]
    assert only == {"path": wrong, "label": "red", "suggested": "blue", "score": only["score"]}
    assert 0.5 < only["score"] <= 1
    basis = {"method": "look", "judged": 37, "without_subject": 0, "in_small_classes": 1}
    assert found["label_basis"] == basis
    assert asked.status == 1
    assert "37 images by look" in asked.err
    assert f"  {wrong}  (not red: blue)" in command("check", data, "--only", "labels").lines
    assert command("check", data, "--only", "labels", "--paths").lines == [wrong]


def test_copies_do_not_vouch_for_each_other(data):
    for number in range(3):
        put(data / f"train/red/same{number}.png", data / "test/red/wrong.png")
        put(data / f"train/red/near{number}.png", picture("blue", 900, (80 + 9 * number, 60)))
    found = check(data, only="labels").labels
    assert [(it.label, it.suggested) for it in found] == [("red", "blue")] * 7


def test_without_splits_any_folder_is_a_class_but_only_when_asked(data, command, tmp_path):
    shots = shutil.copytree(data / "test", tmp_path / "shots")
    shutil.copytree(shots / "green", shots / "backup")
    save(shots / "loose.png", "blue", 903)
    assert "labels" not in command("check", shots).out.decode()
    findings = check(shots, only="labels")
    assert [(it.path.name, it.suggested) for it in findings.labels] == [("wrong.png", "blue")]
    assert findings.label_basis.judged == 13


def test_nothing_to_judge_is_not_a_pass(tmp_path, command):
    for number in range(8):
        save(tmp_path / "flat" / ("train", "test")[number % 2] / f"{number}.png", seed=number)
    result = command("check", tmp_path / "flat", "--only", "labels")
    assert result.status == 2
    assert "labels need a class folder" in result.err
    assert b"None found" not in result.out


def test_subjects_are_computed_for_labeled_images_unless_told_not_to(data, command, tiny_model):
    command("index", data)
    assert "by look" in command("check", data, "--only", "labels", "--no-refresh").err
    assert "37 images by subject" in command("check", data, "--only", "labels").err
    told = command("find", data, "--method", "subject", "--no-refresh").err
    assert "38 of 39 images have a subject" in told


@pytest.mark.parametrize("seed", range(3))
def test_a_long_tail_is_not_taken_for_mistakes(seed):
    truth = np.repeat(np.arange(24), [300, 100, 40, 20, *[8] * 10, *[3] * 10])
    given, wrong = moved(truth, 0.02, seed)
    verdicts = verdicts_of(synthetic(truth, seed), given)
    wrong = wrong[np.bincount(truth)[truth[wrong]] > 3]
    assert set(wrong.tolist()) <= flagged(verdicts)
    assert np.array_equal(verdicts.suggested[wrong], truth[wrong])
    assert np.count_nonzero((verdicts.scores > 0.5) & (given == truth)) <= 2


def test_meaningless_classes_give_few_flags_and_many_mistakes_give_many():
    truth = np.arange(400) % 4
    assert len(flagged(verdicts_of(synthetic(truth * 0, 0), truth))) <= 40
    given, wrong = moved(truth, 0.25, 0)
    assert len(flagged(verdicts_of(synthetic(truth, 0), given)) & set(wrong.tolist())) >= 90


@pytest.mark.parametrize("count", [1, 2, 6])
def test_strangers_get_no_suggestion(count):
    truth = np.concatenate([np.arange(240) % count, count + np.array([0, 0, 1])])
    verdicts = verdicts_of(synthetic(truth, count), np.where(truth < count, truth, 0))
    assert flagged(verdicts) == {240, 241, 242}
    assert set(verdicts.suggested[240:]) == {NO_CLASS}
