"""Keywords, which come from the library's one table of options."""

import difflib
import json
import keyword
import os
from collections.abc import Mapping
from typing import NamedTuple

from . import _native


class Option(NamedTuple):
    name: str
    value: str | None  # as in the command's help: "N", "int8|float"; None for a flag
    help: str
    commands: int


def _keyword(name: str) -> str:
    return name.replace("-", "_") + "_" * keyword.iskeyword(name)


_TABLE = [Option(*row) for row in _native.option_table()]
_PRINTING = {"output", "json", "latex"}
_SESSION = {"threads", "batch", "precision", "recall-bias", "min-confidence"}

TRAINING = {_keyword(option.name): option for option in _TABLE if option.commands & _native.TRAIN}
SCORING = {
    _keyword(option.name): option
    for option in _TABLE
    if option.commands & _native.EVAL and option.name not in _PRINTING
}
TAGGING = {_keyword(option.name): option for option in _TABLE if option.name in _SESSION}


def _spell(option: Option, value: object) -> bytes:
    if isinstance(value, bool):
        return b"on" if value else b"off"
    if isinstance(value, list | tuple):
        is_json = option.name == "label-names"  # where a name may hold a comma
        value = json.dumps(value, ensure_ascii=False) if is_json else ",".join(map(str, value))
    return os.fsencode(value if isinstance(value, bytes | os.PathLike) else str(value))


def encode(given: Mapping[str, object], known: Mapping[str, Option]) -> dict[bytes, bytes]:
    """The options as the command line would spell them. None stands for the default."""
    for name in given.keys() - known.keys():
        hint = "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(name, known, 1))
        raise TypeError(f"unexpected keyword argument {name!r}{hint}")
    return {
        known[name].name.encode(): _spell(known[name], value)
        for name, value in given.items()
        if value is not None
    }


def describe(known: Mapping[str, Option]) -> str:
    return "".join(
        f"\n    {name}={option.value or 'True|False'}: {option.help}" for name, option in known.items()
    )
