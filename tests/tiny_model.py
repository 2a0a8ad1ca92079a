"""A model of SigLIP's form with random weights, as its publisher would offer it, and its math."""

import hashlib
import io
import json
import math

import numpy as np
from PIL import Image

from tui_nav.model import publisher

WIDTH, HIDDEN, LAYERS, PATCH, EDGE, LENGTH, VOCABULARY = 768, 32, 2, 8, 32, 16, 400
PHRASES = [
    "a dog on the grass",
    "red and green and blue and yellow",
    "ein hund auf der grünen wiese",
    "the sun sets over the sea",
    "a musical instrument, such as an accordion",
    "草地上的狗",
]


def publish(folder):
    """Writes the publisher's files, and returns what `publisher.FILES` would say of them."""
    files = {publisher.TOKENIZER: tokenizer_model(), publisher.WEIGHTS: safetensors(weights())}
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return [
        publisher.PublishedFile(name, len(data), hashlib.sha256(data).hexdigest())
        for name, data in files.items()
    ]


def tokenizer_model():
    from sentencepiece import SentencePieceTrainer

    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(PHRASES),
        model_writer=model,
        model_type="bpe",
        vocab_size=VOCABULARY,
        byte_fallback=True,
        add_dummy_prefix=False,
        normalization_rule_name="identity",
        pad_id=0,
        eos_id=1,
        bos_id=2,
        unk_id=3,
        minloglevel=2,
    )
    return model.getvalue()


def weights():
    random = np.random.default_rng(0)
    found = {"logit_scale": np.float32([math.log(100)]), "logit_bias": np.float32([-10])}

    def add(name, *shape, spread=0.3, mean=0):
        found[name] = mean + spread * random.standard_normal(shape, np.float32)

    def linear(name, rows, *columns):
        add(f"{name}.weight", rows, *columns, spread=1 / math.sqrt(math.prod(columns)))
        add(f"{name}.bias", rows)

    def norm(name):
        add(f"{name}.weight", WIDTH, mean=1)
        add(f"{name}.bias", WIDTH)

    def perceptron(name):
        linear(f"{name}.mlp.fc1", HIDDEN, WIDTH)
        linear(f"{name}.mlp.fc2", WIDTH, HIDDEN)

    for tower, places in [("text_model", LENGTH), ("vision_model", (EDGE // PATCH) ** 2)]:
        add(f"{tower}.embeddings.position_embedding.weight", places, WIDTH)
        for layer in (f"{tower}.encoder.layers.{number}" for number in range(LAYERS)):
            norm(f"{layer}.layer_norm1")
            norm(f"{layer}.layer_norm2")
            perceptron(layer)
            for name in ("q", "k", "v", "out"):
                linear(f"{layer}.self_attn.{name}_proj", WIDTH, WIDTH)
    add("text_model.embeddings.token_embedding.weight", VOCABULARY, WIDTH, spread=1)
    norm("text_model.final_layer_norm")
    linear("text_model.head", WIDTH, WIDTH)
    linear("vision_model.embeddings.patch_embedding", WIDTH, 3, PATCH, PATCH)
    norm("vision_model.post_layernorm")
    add("vision_model.head.probe", 1, 1, WIDTH, spread=2)
    add("vision_model.head.attention.in_proj_weight", 3 * WIDTH, WIDTH, spread=WIDTH**-0.5)
    add("vision_model.head.attention.in_proj_bias", 3 * WIDTH)
    linear("vision_model.head.attention.out_proj", WIDTH, WIDTH)
    norm("vision_model.head.layernorm")
    perceptron("vision_model.head")
    return found


def safetensors(tensors):
    header, end = {}, 0
    for name, tensor in tensors.items():
        offsets = [end, end := end + tensor.nbytes]
        header[name] = {"dtype": "F32", "shape": tensor.shape, "data_offsets": offsets}
    text = json.dumps(header).encode()
    return b"".join([len(text).to_bytes(8, "little"), text, *map(bytes, tensors.values())])


class Reference:
    """The towers as the textbook has them, in floats."""

    def __init__(self):
        self.weights = weights()

    def picture(self, image):
        levels = np.asarray(image.resize((EDGE, EDGE), Image.Resampling.BILINEAR)) / 127.5 - 1
        corners = range(0, EDGE, PATCH)
        patches = [levels[y : y + PATCH, x : x + PATCH] for y in corners for x in corners]
        x = np.array([patch.transpose(2, 0, 1).ravel() for patch in patches])
        x = self.encoder("vision_model", self.linear("vision_model.embeddings.patch_embedding", x))
        x = self.norm("vision_model.post_layernorm", x)
        head = "vision_model.head"
        matrices = np.split(self.weights[f"{head}.attention.in_proj_weight"], 3)
        biases = np.split(self.weights[f"{head}.attention.in_proj_bias"], 3)
        inputs = self.weights[f"{head}.probe"][0], x, x
        x = attention(*(it @ w.T + b for it, w, b in zip(inputs, matrices, biases, strict=True)))
        x = self.linear(f"{head}.attention.out_proj", x)
        return unit(x + self.perceptron(head, self.norm(f"{head}.layernorm", x)))

    def tokens(self, tokens):
        table = self.weights["text_model.embeddings.token_embedding.weight"]
        x = self.norm("text_model.final_layer_norm", self.encoder("text_model", table[tokens]))
        return unit(self.linear("text_model.head", x[-1]))

    def encoder(self, tower, x):
        x = x + self.weights[f"{tower}.embeddings.position_embedding.weight"]
        for layer in (f"{tower}.encoder.layers.{number}" for number in range(LAYERS)):
            y = self.norm(f"{layer}.layer_norm1", x)
            y = attention(*(self.linear(f"{layer}.self_attn.{it}_proj", y) for it in "qkv"))
            x = x + self.linear(f"{layer}.self_attn.out_proj", y)
            x = x + self.perceptron(layer, self.norm(f"{layer}.layer_norm2", x))
        return x

    def perceptron(self, name, x):
        x = self.linear(f"{name}.mlp.fc1", x)
        x = x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
        return self.linear(f"{name}.mlp.fc2", x)

    def linear(self, name, x):
        bias = self.weights[f"{name}.bias"]
        return x @ self.weights[f"{name}.weight"].reshape(len(bias), -1).T + bias

    def norm(self, name, x):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return x * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]


def attention(*projections):
    queries, keys, values = (it.reshape(len(it), -1, 64).swapaxes(0, 1) for it in projections)
    shares = np.exp(queries @ keys.swapaxes(1, 2) / 8)
    return (shares / shares.sum(-1, keepdims=True) @ values).swapaxes(0, 1).reshape(-1, WIDTH)


def unit(vector):
    return vector.ravel() / np.linalg.norm(vector)
