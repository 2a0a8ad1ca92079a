"""The examples in the docs run as they are written."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tui_nav.tui.keys import KEYS

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
RUNNERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
EXAMPLES = [
    pytest.param(language, code, id=f"{page.name}-{language}")
    for page in PAGES
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", page.read_text(), re.DOTALL)
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_an_example_runs(known_samples, tmp_path, language, code):
    (tmp_path / "sample_data").symlink_to(PROJECT / "sample_data")
    environment = os.environ | {"PATH": f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"}
    done = subprocess.run(
        [*RUNNERS[language], code], cwd=tmp_path, env=environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()


def test_the_manual_names_every_key():
    manual = (PROJECT / "docs/screens.md").read_text()
    labels = {word for key in KEYS for word in key.label.split()} - {"arrows", "hjkl"}
    assert [word for word in labels if f"`{word.split('+')[0] or '+'}" not in manual] == []
