"""What tag() takes, as the library takes it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from . import _data
from ._arrays import Matrix, is_frame, matrix_of
from ._native import DataError

# Running text, tokens, a matrix, dictionaries of features, (tokens, features), a record or a DataFrame.
Taggable = Any

# Batches start small, so that the first results come soon, and then double. Sizes are in characters.
_FIRST_BATCH = 4 << 10


class Traits(NamedTuple):
    """As tagline_traits in tagline.h."""

    number_count: int
    takes_words: bool
    takes_symbols: bool
    knows_names: bool
    gives_spans: bool
    gives_segments: bool

    @property
    def takes_features(self) -> bool:
        return bool(self.number_count or self.takes_symbols)


class Steps(NamedTuple):
    """A matrix with or without tokens, or else the content of a file."""

    matrix: Matrix | None = None
    tokens: tuple[str, ...] | None = None
    format: str | None = None
    content: bytes = b""


Source = str | tuple[str, ...] | Steps
Prepared = tuple[Source, str]  # with the text that offsets will index, unless only the library can tell it


def _as_file(suffix: str, content: str) -> Prepared:
    return Steps(format=suffix, content=_data.encode(content)), ""


def _with_matrix(matrix: Matrix, tokens: Iterable[str] | None, traits: Traits) -> Prepared:
    if tokens is None:
        return Steps(matrix), ""
    words = tuple(tokens)
    return Steps(matrix, tuple(map(_data.without_surrogates, words))), " ".join(words) * traits.takes_words


def _from_record(record: Mapping[str, Any], traits: Traits, place: str) -> Prepared:
    features = record.get("features")
    is_named = traits.knows_names and is_frame(features)
    if not is_named and (matrix := matrix_of(features, place)):
        return _with_matrix(matrix, _data.tokens_in(record), traits)
    return _as_file("jsonl", _data.json_line(record))


def prepare(text: Taggable, traits: Traits, number: int = 1) -> Prepared:
    if isinstance(text, str):
        return text, text
    place = f"<input {number}>"
    if isinstance(text, Mapping) and traits.takes_features:
        return _from_record(text, traits, place)
    if is_frame(text) and (traits.knows_names or not traits.number_count):
        return _as_file("csv", _data.csv_of(text))
    is_pair = isinstance(text, tuple) and len(text) == 2 and not isinstance(text[1], str)
    if is_pair and traits.takes_words and traits.takes_features:
        return _from_record({"tokens": text[0], "features": text[1]}, traits, place)
    if not (isinstance(text, list) and text and isinstance(text[0], str)):
        if matrix := matrix_of(text, place):
            return _with_matrix(matrix, None, traits)
        if is_frame(text):
            raise DataError(f"{place}: the model takes numbers without names; select only their columns")
        if isinstance(text, bytes | Mapping) or not isinstance(text, Iterable):
            raise TypeError(f"a text must be a str, a list of str or features, not {type(text).__name__}")
    steps = tuple(text)
    if not steps or isinstance(steps[0], str):
        return steps, " ".join(steps)
    return _from_record({"features": steps}, traits, place)


def encodable(source: Source) -> Source:
    if isinstance(source, str):
        return _data.without_surrogates(source)
    return source if isinstance(source, Steps) else tuple(map(_data.without_surrogates, source))


def _size_of(source: Source, text: str) -> int:
    """The characters that would be as much work. Even an empty text takes room."""
    if not isinstance(source, Steps):
        return len(text) + 16
    numbers = 4 * source.matrix.rows + len(source.matrix.values) // 128 if source.matrix else 0
    return len(text) + numbers + len(source.content) // 8 + 16


def batches(texts: Iterator[Taggable], traits: Traits, largest: int) -> Iterator[list[Prepared]]:
    batch: list[Prepared] = []
    size, limit = 0, _FIRST_BATCH
    try:
        for number, text in enumerate(texts, 1):
            batch.append(prepare(text, traits, number))
            size += _size_of(*batch[-1])
            if size >= limit:
                yield batch
                batch, size, limit = [], 0, min(2 * limit, largest)
    except Exception:
        yield batch  # the texts before a bad one still get their results
        raise
    yield batch
