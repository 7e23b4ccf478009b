"""Labelled data for the library. Rows become JSON Lines or CSV in memory, so one set of readers serves."""

import json
import math
import os
import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any

FilePath = str | bytes | os.PathLike[str]
Data = FilePath | Iterable[Any]

_SURROGATE = re.compile("[\ud800-\udfff]")


def without_surrogates(text: str) -> str:
    """UTF-8 has no room for a lone surrogate. U+FFFD takes its place, and so every index stays."""
    return _SURROGATE.sub("\ufffd", text)


def is_frame(data: object) -> bool:
    return "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame)


def _plain(value: Any) -> Any:
    """Turns NumPy's arrays and numbers into JSON's, and what JSON lacks into null."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value if isinstance(value, float) and math.isfinite(value) else None


def _record(row: Any, place: str) -> dict[str, Any]:
    match row := _plain(row):
        case dict():
            return row
        case [list() as tokens, list() as tags]:
            return {"tokens": tokens, "tags": tags}
        case [str() as text, list() as spans]:
            return {"text": text, "spans": spans}
        case [str() as text, dict() as answers]:  # as spaCy's examples are written
            return {"text": text, **answers}
    raise TypeError(f"{place}: a row must be (tokens, tags), (text, spans) or a dict, not {row!r:.80}")


def _class_names(data: object) -> dict[str, dict[int, str]]:
    """For each column of a Hugging Face dataset that lists numbered classes, their names."""
    features = getattr(data, "features", None) or {}
    classes = {key: getattr(feature, "feature", ()) for key, feature in features.items()}
    return {key: dict(enumerate(item.names)) for key, item in classes.items() if hasattr(item, "names")}


def _json_lines(rows: Iterable[Any], name: str, classes: Mapping[str, Mapping[int, str]]) -> str:
    lines = []
    for number, row in enumerate(rows, 1):
        record = _record(row, f"{name}:{number}")
        for key, names in classes.items():
            record[key] = [names.get(tag) for tag in record[key] or ()]
        lines.append(json.dumps(record, ensure_ascii=False) + "\n")
    return "".join(lines)


def _serialise(data: Any, name: str) -> tuple[str, str]:
    """The name and the content of a file."""
    if not is_frame(data):
        return name, _json_lines(data, name, _class_names(data))
    table = data.reset_index() if any(data.index.names) and data.index.name not in data.columns else data
    if any(isinstance(_plain(cell), list) for cell in table.head(100).to_numpy().flat):
        return name, _json_lines(table.to_dict("records"), name, {})
    return f"{name}.csv", table.to_csv(index=False)


def paths_of(data: Data, name: str, in_memory: dict[bytes, bytes]) -> tuple[bytes, ...]:
    """The files that hold `data`. If it is in memory, its file is added to `in_memory`."""
    if isinstance(data, str | bytes | os.PathLike):
        return (os.fsencode(data),)
    if isinstance(data, Mapping):
        raise TypeError(
            f"{name} must be a path or rows, not a {type(data).__name__}; choose one of its splits"
        )
    if not is_frame(data) and not hasattr(data, "features"):
        data = list(data)
        if data and all(isinstance(item, str | bytes | os.PathLike) for item in data):
            return tuple(map(os.fsencode, data))
    name, content = _serialise(data, f"<{name}>")
    in_memory[name.encode()] = without_surrogates(content).encode()
    return (name.encode(),)


def path_of(data: Data, name: str, in_memory: dict[bytes, bytes]) -> bytes:
    first, *others = paths_of(data, name, in_memory)
    if others:
        raise ValueError(f"{name} must be one file, not {1 + len(others)}")
    return first
