"""The model as its publisher offers it."""

import os
from typing import NamedTuple

NAME = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
LICENSE = "Apache 2.0"
WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.model"


class PublishedFile(NamedTuple):
    name: str
    size: int
    sha256: str

    @property
    def url(self) -> str:
        hub = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
        return f"{hub.rstrip('/')}/{NAME}/resolve/{REVISION}/{self.name}"


FILES = [
    PublishedFile(
        TOKENIZER, 4_241_003, "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2"
    ),
    PublishedFile(
        WEIGHTS, 1_500_800_904, "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"
    ),
]


def download_bytes() -> int:
    return sum(file.size for file in FILES)


def converted_bytes() -> int:
    """A little more than the converted model takes."""
    return round(download_bytes() * 0.27)
