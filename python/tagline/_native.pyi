from collections.abc import Callable
from typing import Any, BinaryIO, NamedTuple, NewType

from ._data import InMemory
from ._inputs import Source

VERSION: str
TRAIN: int
EVAL: int

ModelHandle = NewType("ModelHandle", object)
SessionHandle = NewType("SessionHandle", object)
LiveHandle = NewType("LiveHandle", object)

# kind, message, fraction, seconds left, the fields of an Epoch
_Listener = Callable[[str, str, float, float, tuple[Any, ...]], None]
_Options = dict[bytes, bytes]

class DataError(ValueError): ...
class ModelError(ValueError): ...

class Span(NamedTuple):
    start: int
    end: int
    label: str
    text: str
    confidence: float

def option_table() -> list[tuple[str, str | None, str, int]]:
    """Each option's name, value, help and commands."""

def train(
    paths: tuple[bytes, ...], options: _Options, data: InMemory, listener: _Listener, /
) -> ModelHandle: ...
def load(path: bytes, /) -> ModelHandle: ...
def from_bytes(data: bytes, /) -> ModelHandle: ...
def save(model: ModelHandle, path: bytes, /) -> None: ...
def write_model(model: ModelHandle, stream: BinaryIO, /) -> None: ...
def write_info(model: ModelHandle, stream: BinaryIO, /) -> None: ...
def traits(model: ModelHandle, /) -> tuple[int, bool, bool, bool, bool, bool]: ...
def evaluate(
    model: ModelHandle, path: bytes, options: _Options, data: InMemory, listener: _Listener, /
) -> tuple[int, float, list[tuple[str, tuple[float, float, float, int, int, int]]], tuple[float, ...]]:
    """The number of tokens, the accuracy, a row for all labels and then for each, and any segment scores."""

def new_session(model: ModelHandle, options: _Options, /) -> SessionHandle: ...
def labels(session: SessionHandle, /) -> tuple[str, ...]: ...
def tag(session: SessionHandle, texts: tuple[Source, ...], /) -> list[bytes | tuple[str, bytes]]:
    """A packed result for each, after its text if it had a format. A session takes one call at a time."""

def unpack(packed: bytes, text: str, labels: tuple[str, ...], of_tokens: bool, field: int, /) -> list[Any]:
    """The tokens, or the spans or segments, of a packed result: one field of each, or whole Spans for -1."""

def new_live(model: ModelHandle, options: _Options, /) -> LiveHandle: ...
def step(live: LiveHandle, floats: bytes, token: str | None, /) -> tuple[int, float]:
    """The index of the label, and its probability."""

def step_json(live: LiveHandle, record: bytes, /) -> tuple[int, float]: ...
def restart(live: LiveHandle, /) -> None: ...
