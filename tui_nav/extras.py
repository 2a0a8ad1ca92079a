"""How to add an optional part to the installation that is running."""

import os
import shlex
import sys
from importlib.util import find_spec


def how_to_install(*extras: str) -> str:
    """With a command that needs no clone, since the one that was installed may be long gone."""
    from importlib.metadata import distributions

    markers = {f"extra == '{extra}'" for extra in extras}
    packages = {
        package
        for ours in distributions(name="tui-nav")
        for package, _, marker in (it.partition("; ") for it in ours.requires or ())
        if marker in markers
    }
    advice = f"install the extra {' and '.join(map(repr, extras))}"
    return f"{advice} with `{shlex.join(_installer() + sorted(packages))}`" if packages else advice


def _installer() -> list[str]:
    if os.path.exists(os.path.join(sys.prefix, "pipx_metadata.json")):
        return ["pipx", "inject", "tui-nav"]
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "install"]
    return ["uv", "pip", "install", "--python", sys.executable]
