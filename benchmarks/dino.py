"""What pictures show to DINOv2: a model of another maker, trained without words, unlike ours."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from transformers import AutoModel

MODEL = "facebook/dinov2-small"
EDGE = 168
BATCH = 16
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def subjects(paths: Sequence[Path]) -> NDArray[np.float32]:
    """A unit vector for each picture."""
    model = AutoModel.from_pretrained(MODEL).eval()
    batches = []
    with torch.inference_mode(), torch.autocast("cpu"):
        for start in range(0, len(paths), BATCH):
            pixels = torch.stack([_pixels(path) for path in paths[start : start + BATCH]])
            batches.append(model(pixel_values=pixels).pooler_output.float())
    return torch.nn.functional.normalize(torch.cat(batches)).numpy()


def _pixels(path: Path) -> torch.Tensor:
    with Image.open(path) as file:
        image = file.convert("RGB").resize((EDGE, EDGE), Image.Resampling.BICUBIC)
    return torch.from_numpy((np.asarray(image) / 255 - MEAN) / DEVIATION).float().permute(2, 0, 1)
