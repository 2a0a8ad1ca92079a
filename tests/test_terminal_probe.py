"""Which way of drawing each terminal gets, as `doctor` reports it."""

import os
import sys

import pytest

from tests.terminal import ANSWERS, KITTY_QUERY, NAME, ROLL_CALL, SIXEL_COLORS, FakeTerminal
from tui_nav.graphics.probe import probe_tmux
from tui_nav.graphics.terminal import Terminal

KONSOLE = ANSWERS["sixel"] | {NAME: "\x1bP>|Konsole 22.12\x1b\\", KITTY_QUERY: "\x1b_Gi=1;OK\x1b\\"}
VT340 = ANSWERS["sixel"] | {NAME: "\x1bP>|XTerm(379)\x1b\\", SIXEL_COLORS: "\x1b[?1;0;16S"}
TMUX_BEFORE_SSH = ANSWERS["sixel"] | {NAME: "\x1bP>|tmux 3.4\x1b\\"}
VS_CODE = {ROLL_CALL: "\x1b[?1;2c", NAME: "\x1bP>|xterm.js(5.5.0)\x1b\\"}


@pytest.mark.parametrize(
    ("answers", "choice", "report", "drawn"),
    [
        ("kitty", "auto", "Kitty graphics:", (1, 0)),
        (KONSOLE, "auto", "Sixel:", (0, 1)),
        (VT340, "auto", "numColorRegisters", (0, 0)),
        (TMUX_BEFORE_SSH, "auto", "tmux runs elsewhere", (0, 0)),
        (VS_CODE, "auto", "terminal.integrated.enableImages", (0, 0)),
        ("kitty", "sixel", "would use kitty", (0, 1)),
    ],
    ids=["kitty", "konsole", "16 colors", "tmux before ssh", "vs code", "overruled"],
)
def test_doctor_explains_and_draws(answers, choice, report, drawn):
    code = f"from tui_nav.cli.doctor import doctor; doctor(graphics={choice!r})"
    with FakeTerminal([sys.executable, "-c", code], answers) as terminal:
        assert terminal.wait_for_exit() == 0
        assert report in terminal.text
        assert (len(terminal.pictures), len(terminal.sixels)) == drawn
        assert ("▂" in terminal.text) == (drawn == (0, 0))
        terminal.pictures.clear()  # a printed picture is meant to stay
        terminal.assert_restored()


@pytest.mark.parametrize(
    ("says", "protocol", "advice"),
    [
        ("kitty(0.35)\tRGB\ton\texternal\t1", "kitty", ""),
        ("xterm-ghostty\tRGB\tall\toff\t1", "kitty", "set-clipboard"),
        ("kitty(0.35)\tRGB\toff\ton\t1", "blocks", "allow-passthrough"),
        ("XTerm(379)\tsixel\ton\ton\t1", "blocks", "RGB"),
        ("foot(1.16)\ttitle\ton\ton\t1\n200: setrgbf: (string)", "blocks", ""),
        ("", "blocks", ""),
    ],
)
def test_inside_tmux_the_terminal_outside_decides(says, protocol, advice, tmp_path, monkeypatch):
    (tmp_path / "tmux").write_text(f"#!/bin/sh\necho '{says}'")
    (tmp_path / "tmux").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv("TMUX", raising=False)
    terminal = probe_tmux(Terminal())
    assert terminal.protocol == protocol
    assert [advice in line for line in terminal.advice] == ([True] if advice else [])
