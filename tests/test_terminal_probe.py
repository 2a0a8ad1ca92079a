"""Which way of drawing each terminal gets, and what `doctor` says of it."""

import sys

import pytest

from tests.terminal import ANSWERS, NAME, SIXEL_COLORS, FakeTerminal
from tui_nav.graphics.identify import identify
from tui_nav.graphics.terminal import Terminal

VT340 = ANSWERS["sixel"] | {NAME: "\x1bP>|XTerm(379)\x1b\\", SIXEL_COLORS: "\x1b[?1;0;16S"}
TMUX_BEFORE_SSH = ANSWERS["sixel"] | {NAME: "\x1bP>|tmux 3.4\x1b\\"}


@pytest.mark.parametrize(
    ("answers", "choice", "report", "drawn"),
    [
        ("kitty", "auto", "Kitty graphics:", (1, 0, 0)),
        ("iterm2", "auto", "inline images:", (0, 1, 0)),
        (VT340, "auto", "numColorRegisters", (0, 0, 0)),
        (TMUX_BEFORE_SSH, "auto", "tmux runs elsewhere", (0, 0, 0)),
        ("kitty", "sixel", "would use kitty", (0, 0, 1)),
    ],
    ids=["kitty", "iterm2", "16 colors", "tmux before ssh", "overruled"],
)
def test_doctor_explains_and_draws(answers, choice, report, drawn):
    code = f"from tui_nav.cli.doctor import doctor; doctor(graphics={choice!r})"
    with FakeTerminal([sys.executable, "-c", code], answers) as terminal:
        assert terminal.wait_for_exit() == 0
        assert report in terminal.text
        assert (len(terminal.pictures), len(terminal.inline), len(terminal.sixels)) == drawn
        assert ("▂" in terminal.text) == (not any(drawn))
        assert (b"\x1b_" in terminal.output) == bool(terminal.pictures)  # tmux makes it a title
        terminal.pictures.clear()  # a printed picture is meant to stay
        terminal.assert_restored()


@pytest.fixture
def identified(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    for variable in ("COLORTERM", "STY", "TEXTUAL_COLOR_SYSTEM", "TERM_PROGRAM"):
        monkeypatch.delenv(variable, raising=False)

    def identified(name, model, features, sizes="\x1b[6;20;10t"):
        told = f"\x1bP>|{name}\x1b\\" if name else ""
        replies = f"{told}{sizes}\x1b[>{model}c\x1b[?{features}c"
        return identify(Terminal(replies=replies, round_trip=0.01), None)

    return identified


@pytest.mark.parametrize(
    ("name", "model", "features", "protocol", "advice"),
    [
        ("ghostty 1.1", "1;10;0", "62;22", "kitty", ""),
        ("WezTerm 20240203", "1;277;0", "65;4;6", "iterm2", ""),
        ("Konsole 22.12", "1;115;0", "62;1;4", "iterm2", ""),
        ("Konsole 21.12", "1;115;0", "1;2", "blocks", "use a terminal"),
        ("", "0;276;0", "62;4;9;22", "iterm2", ""),
        ("", "0;276;0", "1;2", "blocks", "enableImages"),
        ("", "0;10;1", "61;4;6;7", "sixel", ""),  # Windows Terminal
        ("Zellij(4301)", "0;4301;1", "62;4", "blocks", "TUI_NAV_GRAPHICS"),
        ("Zellij(4500)", "0;4500;1", "62;4", "sixel", ""),
        ("", "1;10;0", "62", "blocks", "mosh 1.4"),
    ],
)
def test_a_terminal_gets_what_it_can_show(identified, name, model, features, protocol, advice):
    terminal = identified(name, model, features)
    assert terminal.protocol == protocol
    assert [advice in line for line in terminal.advice] == ([True] if advice else [])
    assert terminal.truecolor == ("mosh" not in advice)
    assert bool(terminal.remedy) == (advice not in ("", "use a terminal"))


def test_the_limits_of_copying_are_known(identified):
    assert identified("", "65;7006;1", "65;1;9").clipboard == 0
    assert identified("VTE(7800)", "61;7800;1", "61;1;21").clipboard == 0
    assert identified("VTE(9900)", "61;9900;1", "61;1;21;52").clipboard is None
    assert identified("", "1;95;0", "1;2").clipboard == 0
    assert 12_000 < identified("", "1;10;0", "62").clipboard < 16 * 1024 * 3 / 4


def test_pictures_stay_within_the_fractional_cells_of_a_browser(identified):
    sizes = "\x1b[6;17;8t\x1b[4;595;780t\x1b[8;36;100t"
    assert identified("", "0;276;0", "62;4", sizes).pixels(24, 8) == (187, 132)
