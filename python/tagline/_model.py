"""Training, loading and using models."""

import inspect
import io
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import repeat
from typing import Any, NamedTuple

from . import _data, _native, _options
from ._data import Data, FilePath
from ._progress import Epoch, Listener
from ._result import Result

Text = str | Iterable[str]
_Input = str | tuple[str, ...]

# Batches start small, so that the first results come soon, and then double. Sizes are in characters.
_FIRST_BATCH = 4 << 10
_BATCH_PER_THREAD = 128 << 10
_LARGEST_BATCH = 2 << 20
_MOST_POOLS = 4


class LabelScore(NamedTuple):
    """Percentages, and the counts behind them."""

    precision: float
    recall: float
    f1: float
    gold: int
    found: int
    correct: int


class Scores(NamedTuple):
    """Percentages. With plain tags each token counts as a span, so the first four are equal."""

    precision: float
    recall: float
    f1: float
    accuracy: float
    tokens: int
    labels: dict[str, LabelScore]
    # The segmental edit score, and F1 at these percentages of overlap; None for a model without segments.
    edit: float | None = None
    f1_at_10: float | None = None
    f1_at_25: float | None = None
    f1_at_50: float | None = None


class Model:
    """A trained model, from train() or load(). It never changes, and threads may share it."""

    def __init__(self, handle: "_native.ModelHandle") -> None:
        self._handle = handle
        self._has_spans = self.info()["scheme"] != "plain"
        self._labels = _native.labels(_native.new_session(handle, {}))
        # Idle sessions, by their options. A call takes one out, so there is no lock for fork() to copy.
        self._pools: dict[tuple[tuple[bytes, bytes], ...], list[_native.SessionHandle]] = {}

    def tag(self, text: Text, **options: object) -> Result:
        """Tags a str of running text, or a list of str as one sentence. Options:"""
        source, joined = _prepare(text)
        [packed] = self._tag((source,), _options.encode(options, _options.TAGGING) if options else {})
        return Result(joined, packed, self._labels, self._has_spans)

    def tag_many(self, texts: Iterable[Text], **options: object) -> Iterator[Result]:
        """As tag() on each text, in order, but lazily, in batches and on threads."""
        if isinstance(texts, str | bytes | Mapping) or _data.is_frame(texts):
            raise TypeError(f"tag_many takes texts, such as a list or a column, not a {type(texts).__name__}")
        encoded = _options.encode(options, _options.TAGGING)
        self._tag((), encoded)  # so that a bad value is refused here, and not at the first result
        threads = int(float(encoded.get(b"threads") or os.cpu_count() or 1))
        return self._tag_batches(
            _batches(iter(texts), min(threads * _BATCH_PER_THREAD, _LARGEST_BATCH)), encoded
        )

    def _tag_batches(
        self, batches: Iterable[list[tuple[_Input, str]]], options: dict[bytes, bytes]
    ) -> Iterator[Result]:
        for batch in filter(None, batches):
            sources, joined = zip(*batch, strict=True)
            packed = self._tag(sources, options)
            yield from map(Result, joined, packed, repeat(self._labels), repeat(self._has_spans))

    def _tag(self, sources: tuple[_Input, ...], options: dict[bytes, bytes]) -> list[bytes]:
        key = tuple(options.items())
        if key not in self._pools and len(self._pools) >= _MOST_POOLS:
            self._pools.clear()
        pool = self._pools.setdefault(key, [])
        try:
            session = pool.pop()
        except IndexError:
            session = _native.new_session(self._handle, options)
        try:
            return _native.tag(session, sources)
        except UnicodeEncodeError:
            return _native.tag(session, tuple(map(_encodable, sources)))
        finally:
            pool.append(session)

    def evaluate(self, data: Data, **options: object) -> Scores:
        """Tags labelled data, in any form that train() takes, and scores the result. Options:"""
        encoded = _options.encode(options, _options.SCORING)
        in_memory: dict[bytes, bytes] = {}
        path = _data.path_of(data, "data", in_memory)
        tokens, accuracy, rows, segments = _native.evaluate(
            self._handle, path, encoded, in_memory, Listener(False)
        )
        labels = {label: LabelScore(*score) for label, score in rows[1:]}
        return Scores(*rows[0][1][:3], accuracy, tokens, labels, *segments)

    @property
    def labels(self) -> list[str]:
        """The types of its spans, or its plain tags."""
        return list(self.info()["labels"])

    def info(self) -> dict[str, Any]:
        """What `tagline info --json` prints."""
        stream = io.BytesIO()
        _native.write_info(self._handle, stream)
        return dict(json.loads(stream.getvalue()))

    def save(self, path: FilePath) -> None:
        """Replaces `path` atomically."""
        _native.save(self._handle, os.fsencode(path))

    def to_bytes(self) -> bytes:
        """What save() writes."""
        stream = io.BytesIO()
        _native.write_model(self._handle, stream)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        return cls(_native.from_bytes(bytes(data)))

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        labels = self.labels
        shown = ", ".join(labels[:10] + ["..."] * (len(labels) > 10))
        return f"<tagline.Model of {'spans' if self._has_spans else 'plain tags'}: {shown}>"


def _prepare(text: Text) -> tuple[_Input, str]:
    """What the library takes, and the text that its offsets will index."""
    if isinstance(text, str):
        return text, text
    if isinstance(text, bytes | Mapping) or not isinstance(text, Iterable):
        raise TypeError(f"a text must be a str or a list of str, not {type(text).__name__}")
    tokens = tuple(text)
    return tokens, " ".join(tokens)


def _encodable(source: _Input) -> _Input:
    if isinstance(source, str):
        return _data.without_surrogates(source)
    return tuple(map(_data.without_surrogates, source))


def _batches(texts: Iterator[Text], largest: int) -> Iterator[list[tuple[_Input, str]]]:
    batch: list[tuple[_Input, str]] = []
    size, limit = 0, _FIRST_BATCH
    try:
        for text in texts:
            batch.append(_prepare(text))
            size += len(batch[-1][1]) + 16  # even an empty text takes room
            if size >= limit:
                yield batch
                batch, size, limit = [], 0, min(2 * limit, largest)
    except Exception:
        yield batch  # the texts before a bad one still get their results
        raise
    yield batch


def load(path: FilePath) -> Model:
    """Opens a model's file."""
    return Model(_native.load(os.fsencode(path)))


def train(
    data: Data,
    *,
    dev: Data | None = None,
    progress: bool | Callable[[Epoch], object] = True,
    **options: object,
) -> Model:
    """Trains a model, and keeps the epoch that scores best on `dev`.

    `data` is a path, a list of paths, a pandas DataFrame, a Hugging Face Dataset, or any rows of
    (tokens, tags), (text, spans) or dicts. `progress` prints a line for each epoch, or is called with it.
    Options:
    """
    encoded = _options.encode(options, _options.TRAINING)
    in_memory: dict[bytes, bytes] = {}
    paths = _data.paths_of(data, "data", in_memory)
    if dev is not None:
        encoded[b"dev"] = _data.path_of(dev, "dev", in_memory)
    with Listener(progress) as listener:
        return Model(_native.train(paths, encoded, in_memory, listener))


def _advertise(function: Callable[..., object], known: Mapping[str, _options.Option]) -> None:
    """Shows a function's options to help() and to tab completion."""
    signature = inspect.signature(function)
    *own, _ = signature.parameters.values()
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
        for name in known
        if name not in signature.parameters
    ]
    vars(function)["__signature__"] = signature.replace(parameters=own + added)
    function.__doc__ = inspect.cleandoc(function.__doc__ or "") + _options.describe(known)


_advertise(train, _options.TRAINING)
_advertise(Model.evaluate, _options.SCORING)
_advertise(Model.tag, _options.TAGGING)
