"""Where the model lives, and whether it is there."""

import os
from importlib.util import find_spec
from pathlib import Path

from tui_nav.errors import ModelError
from tui_nav.extras import how_to_install

# The number is the format of the converted files: raise it with any change to them.
INSTALLED = "tui-nav-siglip2-3"

MANIFEST = "manifest.json"
IMAGE_GRAPH, IMAGE_WEIGHTS = "image.onnx", "image.weights"
TEXT_GRAPH, TEXT_WEIGHTS = "text.onnx", "text.weights"
TOKENS, PIECES = "tokens.npy", "pieces.npy"
CONVERTED = (IMAGE_GRAPH, IMAGE_WEIGHTS, TEXT_GRAPH, TEXT_WEIGHTS, TOKENS, PIECES)

NEEDED = "this needs the model: "


def model_folder() -> Path:
    """It may hold other files too. Ours are in folders of their own inside it."""
    if chosen := os.environ.get("TUI_NAV_MODEL"):
        return Path(os.path.expanduser(chosen)).absolute()
    from platformdirs import user_data_path

    return user_data_path("tui-nav") / "model"


def has_extra() -> bool:
    return find_spec("onnxruntime") is not None


def has_files() -> bool:
    return os.path.exists(model_folder() / INSTALLED / MANIFEST)


def is_installed() -> bool:
    """Whether the model can be used. It loads nothing."""
    return has_files() and has_extra()


def require_model() -> Path:
    """The folder of the converted files, or an error that says how to get them."""
    folder = model_folder()
    if not has_extra():
        then = "" if has_files() else ", then run `tui-nav model install`"
        raise ModelError(f"{NEEDED}{how_to_install('model')}{then}")
    try:
        (folder / INSTALLED / MANIFEST).stat()
    except (FileNotFoundError, NotADirectoryError):
        raise ModelError(f"{NEEDED}run `tui-nav model install`") from None
    except OSError as error:
        raise cannot_read(folder, error) from error
    return folder / INSTALLED


def size_of(path: Path) -> int:
    """Zero if it is not there."""
    return path.stat().st_size if os.path.exists(path) else 0


def cannot_read(folder: Path, error: OSError) -> ModelError:
    return ModelError(
        f"cannot read the model in {folder}: {cause_of(error)}. "
        "Allow reading there, or set TUI_NAV_MODEL to another folder."
    )


def cause_of(error: BaseException) -> str:
    """On one line."""
    cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return " ".join(cause.lower().split())
