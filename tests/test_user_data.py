"""The store of what the user made."""

import sqlite3
from contextlib import closing

import pytest

from tests.photos import save
from tui_nav import Library, TuiNavError, forget

TAGS = "SELECT name FROM tags"


@pytest.fixture
def library(tmp_path):
    with Library.open(save(tmp_path / "a.png").parent) as library:
        yield library


def add_a_tag(library):
    library.tag(library.root / "a.png", "keep")


def test_it_is_made_by_the_first_write_and_outlives_the_catalog(library):
    path = library.user_data.path
    assert library.user_data.select(TAGS) == []
    assert not path.parent.exists()
    add_a_tag(library)
    assert path.stat().st_mode & 0o077 == 0
    assert not path.is_relative_to(library.catalog.folder)
    library.index(rebuild=True)
    forget(library.root)
    assert library.user_data.select(TAGS) == [("keep",)]


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [("PRAGMA user_version = 99", "newer"), ("DROP TABLE tags", "is not a"), (None, "damaged")],
)
def test_a_newer_foreign_or_damaged_one_is_refused_untouched(library, statement, complaint):
    add_a_tag(library)
    library.close()
    path = library.user_data.path
    if statement:
        with closing(sqlite3.connect(path)) as db:
            db.execute(statement)
    else:
        path.write_bytes(b"?" * 100 + path.read_bytes()[100:])
    before = path.read_bytes()
    with pytest.raises(TuiNavError, match=complaint):
        add_a_tag(library)
    assert path.read_bytes() == before
