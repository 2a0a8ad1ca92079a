import os
import random

import numpy as np
import pytest

from tests.photos import SAMPLES, picture
from tests.tiny_model import LENGTH, PHRASES, Reference
from tui_nav import Library
from tui_nav.model import install, publisher
from tui_nav.model.location import IMAGE_GRAPH, TEXT_GRAPH, require_model
from tui_nav.model.towers import TextTower, image_tower, text_tower


def test_the_towers_do_what_the_textbook_says(tiny_model):
    reference = Reference()
    pictures = [picture(seed=seed, noise=70) for seed in range(4)] + [picture(size=(1, 1))]
    for found, expected in [
        (image_tower()(pictures), [reference.picture(it) for it in pictures]),
        (text_tower()(PHRASES), [reference.tokens(text_tower().tokens(it)) for it in PHRASES]),
    ]:
        cosines = found @ np.transpose(expected)
        assert found.dtype == np.float32
        assert cosines.diagonal() == pytest.approx(1, abs=1e-3)
        assert cosines[~np.eye(len(found), dtype=bool)].max() < 0.99


def test_a_vector_does_not_depend_on_its_batch(tiny_model):
    pictures = [picture("red"), picture((0, 0, 0), noise=0), picture((255, 255, 255), noise=0)]
    assert np.array_equal(image_tower()(pictures)[:1], image_tower()(pictures[:1]))
    assert image_tower()([]).shape == text_tower()([]).shape == (0, 768)


def test_no_pair_of_products_exceeds_16_bits(tiny_model):
    """A processor with VNNI would not show it."""
    from onnx import load, numpy_helper

    for name in (IMAGE_GRAPH, TEXT_GRAPH):
        arrays = map(numpy_helper.to_array, load(require_model() / name).graph.initializer)
        weights = [it.astype(int) for it in arrays if it.dtype == np.int8]
        assert max(abs(it).max() for it in weights) == 127
        assert max(abs(it[::2] + it[1::2]).max() for it in weights) * 255 < 2**15


def test_tokens_are_those_of_sentencepiece(tiny_model, published):
    from sentencepiece import SentencePieceProcessor

    theirs = SentencePieceProcessor(str(published / publisher.TOKENIZER))
    text, choose = " ".join(PHRASES), random.Random(0)
    for _ in range(500):
        cuts = [text[(at := choose.randrange(len(text))) : at + 6] for _ in range(3)]
        parts = choose.choices([*cuts, "<eos>", "<0x41>", "🐘", "sss", "é"], k=choose.randrange(5))
        phrase = " ".join("".join(parts).split())
        expected = [*theirs.encode(phrase)[: LENGTH - 1], 1] + [0] * LENGTH
        assert text_tower().tokens(phrase) == expected[:LENGTH], phrase


def test_any_text_is_a_phrase(tiny_model):
    found = text_tower()(["a dog", " A\tDOG\n", "", "\udcff\0", "dog " * 100_000])
    assert np.array_equal(found[0], found[1])
    assert np.linalg.norm(found, axis=1) == pytest.approx(1)


def test_the_fit_is_the_models_sigmoid(tiny_model):
    fits = text_tower().fit(np.float32([-1, 0.1, 0.11, 1]))
    assert fits == pytest.approx([0, 0.5, 0.731, 1], abs=1e-3)


def test_the_runtime_is_told_not_to_report_home(tiny_model, monkeypatch):
    text_tower()
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    TextTower(require_model())
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_the_real_model_knows_the_samples_in_several_languages(real_model):
    phrases = {
        "balloons/azure-01.jpg": "hot air balloons",
        "cities/neon-01.jpg": "Eine Stadt bei Nacht",
        "jellyfish/azure-03.jpg": "des méduses",
        "planets/ruby-03.jpg": "планета в космосе",
        "sunsets/ember-10.jpg": "日落",
    }
    with Library.open([SAMPLES / name for name in phrases]) as library:
        library.index()
        cosines = text_tower()([*phrases.values(), "a dentist's drill"]) @ library.vectors().T
    assert cosines[:-1].argmax(axis=1).tolist() == [0, 1, 2, 3, 4]
    fits = text_tower().fit(cosines).max(axis=1)
    assert fits[-1] < fits[:-1].min() / 10
    assert install.status().bytes <= publisher.converted_bytes() < 450_000_000
