"""What is noted beside the converted files: their checksums, and the model's few numbers."""

from __future__ import annotations

import json
import os
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64

from tui_nav.errors import ModelError
from tui_nav.model.location import CONVERTED, MANIFEST, cannot_read

DRAFT = f"{MANIFEST}.part"


class Manifest(NamedTuple):
    logit_scale: float
    logit_bias: float
    sizes: dict[str, int]
    checksums: dict[str, str]

    @classmethod
    def write(cls, folder: Path, logit_scale: float, logit_bias: float) -> None:
        sizes = {name: (folder / name).stat().st_size for name in CONVERTED}
        checksums = {name: _checksum(folder / name) for name in CONVERTED}
        manifest = cls(logit_scale, logit_bias, sizes, checksums)
        (folder / DRAFT).write_text(json.dumps(manifest._asdict(), indent=1))
        for name in (*CONVERTED, DRAFT):
            with (folder / name).open("rb") as file:
                os.fsync(file.fileno())
        (folder / DRAFT).replace(folder / MANIFEST)

    @classmethod
    def read(cls, folder: Path, verifying: Collection[str] = ()) -> Manifest:
        """All files must have their sizes, and the named ones their checksums too."""
        try:
            manifest = cls(**json.loads((folder / MANIFEST).read_bytes()))
            if all(
                (folder / name).stat().st_size == manifest.sizes[name] for name in CONVERTED
            ) and all(_checksum(folder / name) == manifest.checksums[name] for name in verifying):
                return manifest
        except (FileNotFoundError, ValueError, TypeError, KeyError) as error:
            raise damaged(folder) from error
        except OSError as error:
            raise cannot_read(folder.parent, error) from error
        raise damaged(folder)


def damaged(folder: Path) -> ModelError:
    return ModelError(f"the model in {folder.parent} is damaged: run `tui-nav model install`")


def _checksum(path: Path) -> str:
    checksum = xxh3_64()
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            checksum.update(piece)
    return checksum.hexdigest()
