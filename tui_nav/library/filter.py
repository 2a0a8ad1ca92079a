"""The filter: words and globs on the path, `!` to exclude, and terms on fields."""

import os
import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import compress, pairwise
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tui_nav.errors import QueryError
from tui_nav.library.collection import ABSENT, Collection, Mask, remembered
from tui_nav.library.fields import TERMS
from tui_nav.library.names import FoldedNames, folded_columns
from tui_nav.library.tags.tags import tags_of
from tui_nav.library.terms import Test

MOST_TERMS = 8  # whose results are kept, so that typing one does not search for the others again

_TOKEN = re.compile(
    r"""(?P<negated>!?)(?:
        "(?P<phrase>[^"]*)"?
        | (?P<word>[a-zA-Z_]+):(?P<value>"(?:[^"]|"")*"?|'[^']*'?|“[^”]*”?|\S*)(?!\S)
        | \S+
    )""",
    re.VERBOSE,
)
_QUOTES = {'"': '"', "'": "'", "“": "”"}


class Completion(NamedTuple):
    label: str
    images: int | None  # that have this value
    filter: str  # the whole text, once completed


# Each step on the diagram needs the last filter's result again.
_last_results: WeakKeyDictionary[Collection, tuple[tuple[str, int], Mask]] = WeakKeyDictionary()


def passing_filter(collection: Collection, text: str) -> Mask:
    """Which rows are images that pass."""
    if not text:
        return collection.alive
    last, asked = _last_results.get(collection), (text, tags_of(collection).changes)
    if last is None or last[0] != asked:
        last = _last_results[collection] = asked, parse_filter(text)(collection)
    return last[1]


def passing_paths(collection: Collection, text: str, paths: Iterable[Path]) -> set[Path]:
    """Of any files. One that is not among the images, as a broken one, has a name but no fields."""
    paths = list(paths)
    rows, mask = collection.rows_of(paths), passing_filter(collection, text)
    others = list(compress(paths, rows == ABSENT))
    names = [os.fsencode(it).removeprefix(collection.prefix) for it in others]
    search, passing = partial(_found, FoldedNames(*folded_columns(names).values())), set(others)
    for token in (it for it in _tokens(text) if it[0] != "!"):
        holding = set() if _field(token) else set(compress(others, search(*_name_term(token))))
        passing = passing - holding if token["negated"] else passing & holding
    return passing.union(
        path for path, row in zip(paths, rows, strict=True) if row != ABSENT and mask[row]
    )


def parse_filter(text: str) -> Test:
    """All terms must hold. Quotes keep a phrase together and take it literally."""
    tests = [(_parse(it), not it["negated"]) for it in _tokens(text) if it[0] != "!"]

    def test(collection: Collection) -> Mask:
        passing = collection.alive.copy()
        for term, wanted in tests:
            passing &= term(collection) == wanted
        return passing

    return test


def why_none_pass(text: str) -> str:
    """What may be wrong with a filter that no image passes, if anything."""
    tokens = _tokens(text)
    if unknown := next((it["word"] for it in tokens if it["word"] and not _field(it)), None):
        return f"there is no such field as {unknown!r}: use {', '.join(TERMS)}"
    for one, following in pairwise(tokens):
        is_bare = _field(one) in ("camera", "lens") and one["value"][:1] not in _QUOTES
        if is_bare and following[0].isalnum():
            return f'a name with spaces needs quotes: {one["word"]}:"{one["value"]} {following[0]}"'
    return ""


def completions(collection: Collection, text: str) -> list[Completion]:
    """For the last term: the names of fields, or one's values among the images that pass so far."""
    last = _last_token(text)
    head = text[: last.end("negated")] if last else text
    if not last or not (word := _field(last)):
        typed = text[len(head) :].lower()
        head, typed = (text, "") if typed == "!" else (head, typed)
        return [Completion(f"{it}:", None, f"{head}{it}:") for it in TERMS if it.startswith(typed)]
    try:
        among = parse_filter(text[: last.start()])(collection)
    except QueryError:
        among = collection.alive
    values = TERMS[word].values(collection, among, _unquoted(last["value"]))
    return [Completion(it, n, f"{head}{word}:{_quoted(it)}") for it, n in values.items() if n]


def as_far_as_typed(collection: Collection, text: str) -> str:
    """A filter that is being typed, less a last term that is only on its way to meaning something.

    Raises QueryError for a mistake in an earlier term.
    """
    last = _last_token(text)
    earlier = text[: last.start()] if last else text
    parse_filter(earlier)
    try:
        is_empty = not passing_filter(collection, text.strip()).any()
    except QueryError:
        return earlier.strip()
    is_unfinished = is_empty and last and completions(collection, text)
    return (earlier if is_unfinished else text).strip()


def _tokens(text: str) -> list[re.Match[str]]:
    """Only the value of a real field can be quoted: any other word ends at a space."""
    tokens, at = [], 0
    while token := _TOKEN.search(text, at):
        if token["word"] and not _field(token):
            token = _TOKEN.match(text, token.start(), token.start() + len(token[0].split()[0]))
            assert token
        tokens.append(token)
        at = token.end()
    return tokens


def _last_token(text: str) -> re.Match[str] | None:
    """The one that is being typed."""
    return next((it for it in _tokens(text) if it.end() == len(text)), None)


def _field(token: re.Match[str]) -> str:
    word = (token["word"] or "").lower()
    return word if word in TERMS else ""


def _parse(token: re.Match[str]) -> Test:
    if word := _field(token):
        return TERMS[word].parse(word, _unquoted(token["value"]))
    return partial(_named, *_name_term(token))


def _name_term(token: re.Match[str]) -> tuple[str, bool]:
    """Its text, and whether that is a glob."""
    if token["phrase"] is not None:
        return token["phrase"], False
    text = token[0][len(token["negated"]) :]
    return text, not set(text).isdisjoint("*?[")


def _named(text: str, is_glob: bool, collection: Collection) -> Mask:
    return _name_search(collection)(text, is_glob)


@remembered
def _name_search(collection: Collection) -> Callable[[str, bool], Mask]:
    names = FoldedNames(collection.folded, collection.folded_sizes)
    return lru_cache(MOST_TERMS)(partial(_found, names))


def _found(names: FoldedNames, text: str, is_glob: bool) -> Mask:
    literal = names.containing(text)  # people also paste names that hold brackets
    return literal | names.matching(text) if is_glob else literal


def _unquoted(value: str) -> str:
    if closing := _QUOTES.get(value[:1]):
        return value[1:].removesuffix(closing).replace('""', '"')
    return value


def _quoted(value: str) -> str:
    is_plain = len(value.split()) == 1 and value[0] not in _QUOTES
    return value if is_plain else '"{}"'.format(value.replace('"', '""'))
