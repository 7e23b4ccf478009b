"""Labelled data for the library.

Matrices stay numbers. Other rows become JSON Lines or CSV in memory, so one set of readers serves.
"""

import json
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain, islice
from typing import Any

from ._arrays import Matrix, is_frame, matrix_of
from ._native import DataError

FilePath = str | bytes | os.PathLike[str]
Data = FilePath | Iterable[Any]
# The numbers, the tokens, the tags, and whether it continues the document of the one before.
Labelled = tuple[Matrix, tuple[bytes, ...] | None, tuple[bytes, ...], bool]
InMemory = dict[bytes, bytes | Iterator[Labelled]]

_SURROGATE = re.compile("[\ud800-\udfff]")


def without_surrogates(text: str) -> str:
    """UTF-8 has no room for a lone surrogate. U+FFFD takes its place, and so every index stays."""
    return _SURROGATE.sub("\ufffd", text)


def encode(text: str) -> bytes:
    return without_surrogates(text).encode()


def _listed(value: Any) -> Any:
    if is_frame(value):
        return value.to_dict("records")
    if isinstance(value, Set):
        return sorted(value, key=str)  # the same in every process
    return value.tolist() if hasattr(value, "tolist") else list(value) if isinstance(value, tuple) else value


def _plain(value: Any) -> Any:
    """Turns NumPy's arrays and numbers into JSON's, and what JSON lacks into null."""
    value = _listed(value)
    if isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value if isinstance(value, float) and math.isfinite(value) else None


def json_line(record: Mapping[str, Any]) -> str:
    try:  # much the faster way
        return json.dumps(record, ensure_ascii=False, allow_nan=False, default=_plain) + "\n"
    except (TypeError, ValueError):
        return json.dumps(_plain(record), ensure_ascii=False) + "\n"


def _with_index(frame: Any) -> Any:
    return frame.reset_index() if any(frame.index.names) and frame.index.name not in frame.columns else frame


def csv_of(frame: Any) -> str:
    return str(_with_index(frame).to_csv(index=False))


def with_column_numbers(options: Mapping[str, object], data: Any) -> dict[str, object]:
    """A DataFrame may label its columns 0, 1 and so on, but the library counts them from 1."""
    places = {label: n for n, label in enumerate(_with_index(data).columns, 1)} if is_frame(data) else {}

    def placed(value: Any) -> Any:
        value = list(value) if isinstance(value, range) else _listed(value)
        if isinstance(value, list):
            return [placed(item) for item in value]
        return places.get(value, value) if isinstance(value, int) else value

    choosing = options.keys() & {"features", "word", "label", "sequence"}
    return {**options, **{name: placed(options[name]) for name in choosing}}


def tokens_in(record: Mapping[str, Any]) -> Any:
    return record.get("tokens", record.get("words"))


def _holds_features(steps: Any) -> bool:
    if getattr(steps, "ndim", 0) > 1:
        return True
    first = next(iter(steps), None) if isinstance(steps, Iterable) else None
    return isinstance(_listed(first), Iterable | float) and not isinstance(first, str | bytes)


def _record(row: Any, place: str) -> dict[str, Any]:
    match list(row) if isinstance(row, tuple) else _listed(row):
        case Mapping() as record:
            return dict(record)
        case [str() as text, Mapping() as answers]:  # as spaCy's examples are written
            return {"text": text, **answers}
        case [str() as text, Iterable() as spans] if not isinstance(spans, str):
            return {"text": text, "spans": spans}
        case [steps, Iterable() as tags] if not isinstance(tags, str | Mapping):
            is_buffer = not isinstance(steps, Iterable)
            return {"features" if is_buffer or _holds_features(steps) else "tokens": steps, "tags": tags}
        case [Iterable() as tokens, features, Iterable() as tags] if _holds_features(features):
            return {"tokens": tokens, "features": features, "tags": tags}
    shown = " ".join(repr(row).split())
    raise TypeError(
        f"{place}: a row must be (tokens, tags), (features, tags), (tokens, features, tags), (text, spans) "
        f"or a dict, not {shown:.80}; for separate lists, give zip(X, y)"
    )


def _class_names(data: object) -> dict[str, dict[int, str]]:
    """For each column of a Hugging Face dataset that lists numbered classes, their names."""
    features = getattr(data, "features", None) or {}
    classes = {key: getattr(feature, "feature", ()) for key, feature in features.items()}
    return {key: dict(enumerate(item.names)) for key, item in classes.items() if hasattr(item, "names")}


def _records(
    rows: Iterable[Any], name: str, classes: Mapping[str, Mapping[int, str]]
) -> Iterator[dict[str, Any]]:
    for number, row in enumerate(rows, 1):
        record = _record(row, f"{name}:{number}")
        for key, names in classes.items():
            record[key] = [names.get(tag) for tag in _listed(record[key]) or ()]
        yield record


def _matrix_in(record: Mapping[str, Any], place: str) -> Matrix | None:
    """A DataFrame whose columns have names is no matrix: it keeps them, as dictionaries do."""
    features: Any = record.get("features")
    is_named = is_frame(features) and any(isinstance(name, str) for name in features.columns)
    return None if is_named or "tags" not in record else matrix_of(features, place)


def _tag_bytes(tag: Any, place: str, row: int) -> bytes:
    tag = _listed(tag)
    if isinstance(tag, str):
        return encode(tag)
    if isinstance(tag, int) or (isinstance(tag, float) and tag.is_integer()):
        return b"%d" % tag
    raise DataError(f"{place}: the tag of row {row} is {tag!r:.40}; give it a str or a whole number")


def _sequences(records: Iterable[dict[str, Any]], name: str) -> Iterator[Labelled]:
    document = None
    for number, record in enumerate(records, 1):
        place = f"{name}:{number}"
        matrix, tags = _matrix_in(record, place), _listed(record.get("tags"))
        if matrix is None and tags != []:
            raise DataError(f"{place}: this is not a matrix with tags, as those before it are; make it one")
        matrix, words = matrix or Matrix(b"", 0, 0), tokens_in(record)
        tokens = None if words is None else tuple(map(encode, words))
        tags = tuple(_tag_bytes(tag, place, row) for row, tag in enumerate(tags, 1))
        for part, items in ("tags", tags), ("tokens", tokens):
            if items is not None and len(items) != matrix.rows:
                raise DataError(
                    f"{place}: there are {matrix.rows} rows and {len(items)} {part}; give each row one"
                )
        previous, document = document, _listed(record.get("document"))
        yield matrix, tokens, tags, document is not None and document == previous


def _content(records: Iterator[dict[str, Any]], name: str) -> bytes | Iterator[Labelled]:
    """The first record that has steps tells whether they are matrices."""
    first = []
    for record in records:
        first.append(record)
        if _listed(record.get("tags")) != []:
            break
    if first and _matrix_in(first[-1], f"{name}:{len(first)}"):
        return _sequences(chain(first, records), name)
    records = chain(first, records)
    if first and "features" in first[-1]:  # ([], []) was taken for tokens
        records = ({"features": []} | row if _listed(row.get("tags")) == [] else row for row in records)
    return encode("".join(map(json_line, records)))


def _serialise(data: Any, name: str) -> tuple[str, bytes | Iterator[Labelled]]:
    """The name and the content of a file."""
    if not is_frame(data):
        return name, _content(_records(data, name, _class_names(data)), name)
    if any(
        isinstance(_listed(cell), list)
        for cell in data.head(100).select_dtypes(exclude="number").to_numpy().flat
    ):
        return name, _content(iter(_with_index(data).to_dict("records")), name)
    return f"{name}.csv", encode(csv_of(data))


def _is_path(data: object) -> bool:
    return isinstance(data, str | bytes | os.PathLike)


def paths_of(data: Any, name: str, in_memory: InMemory) -> tuple[bytes, ...]:
    """The files that hold `data`. If it is in memory, its file is added to `in_memory`."""
    if _is_path(data):
        return (os.fsencode(data),)
    if isinstance(data, Mapping):
        raise TypeError(
            f"{name} must be a path or rows, not a {type(data).__name__}; choose one of its splits"
        )
    if isinstance(data, tuple) and len(data) == 2 and getattr(data[0], "ndim", 0) == 2:
        data = [data]  # one sequence
    if not is_frame(data) and not hasattr(data, "features"):
        rows = iter(data)
        first = list(islice(rows, 1))
        data = chain(first, rows)
        if first and _is_path(first[0]):
            data = list(data)
            if all(map(_is_path, data)):
                return tuple(map(os.fsencode, data))
    name, content = _serialise(data, f"<{name}>")
    in_memory[name.encode()] = content
    return (name.encode(),)


def path_of(data: Data, name: str, in_memory: InMemory) -> bytes:
    first, *others = paths_of(data, name, in_memory)
    if others:
        raise ValueError(f"{name} must be one file, not {1 + len(others)}")
    return first


def _unlabelled_record(row: Any) -> Mapping[str, Any]:
    match row:
        case str():
            return {"text": row}
        case Mapping():
            return row
        case tuple([tokens, features]) if not _holds_features(tokens) and _holds_features(features):
            return {"tokens": tokens, "features": features}
    return {"features" if _holds_features(row) else "tokens": row}


def path_of_unlabelled(data: Any, in_memory: InMemory) -> bytes:
    """`data` is a path, a DataFrame, or rows such as tag_many() takes."""
    if _is_path(data) or is_frame(data) or isinstance(data, Mapping):
        return path_of(data, "unlabelled", in_memory)
    rows = [data] if getattr(data, "ndim", 0) == 2 else list(data)
    # Path.is_file() raises on a text that is too long for a name.
    if rows and all(_is_path(row) and os.path.isfile(row) for row in rows):  # noqa: PTH113
        return path_of(rows, "unlabelled", in_memory)
    in_memory[b"<unlabelled>"] = encode("".join(json_line(_unlabelled_record(row)) for row in rows))
    return b"<unlabelled>"
