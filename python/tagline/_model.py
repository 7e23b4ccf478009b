"""Training, loading and using models."""

import inspect
import io
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from . import _data, _inputs, _native, _options
from ._arrays import is_frame
from ._data import Data, FilePath
from ._inputs import Prepared, Taggable, Traits
from ._live import Live
from ._progress import Epoch, Listener
from ._result import Result

# In characters.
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
        self._traits = Traits(*_native.traits(handle))
        self._labels = _native.labels(_native.new_session(handle, {}))
        # Idle sessions, by their options. A call takes one out, so there is no lock for fork() to copy.
        self._pools: dict[tuple[tuple[bytes, bytes], ...], list[_native.SessionHandle]] = {}

    def tag(self, text: Taggable, **options: object) -> Result:
        """Tags a str of running text, or one sequence: a list of str, a matrix of [steps, features], a
        list of dictionaries of features, (tokens, features) or a DataFrame. Options:"""
        encoded = _options.encode(options, _options.TAGGING) if options else {}
        return self._tag([_inputs.prepare(text, self._traits)], encoded)[0]

    def tag_many(self, texts: Iterable[Taggable], **options: object) -> Iterator[Result]:
        """As tag() on each text, in order, but lazily, in batches and on threads."""
        if isinstance(texts, str | bytes | Mapping) or is_frame(texts):
            raise TypeError(f"tag_many takes texts, such as a list or a column, not a {type(texts).__name__}")
        encoded = _options.encode(options, _options.TAGGING)
        self._tag([], encoded)  # so that a bad value is refused here, and not at the first result
        threads = int(float(encoded.get(b"threads") or os.cpu_count() or 1))
        largest = min(threads * _BATCH_PER_THREAD, _LARGEST_BATCH)
        return self._tag_batches(_inputs.batches(iter(texts), self._traits, largest), encoded)

    def live(self, *, precision: str | None = None, recall_bias: float | None = None) -> Live:
        """Tags one step at a time. The model must have been trained with causal=True."""
        options = _options.encode({"precision": precision, "recall_bias": recall_bias}, _options.TAGGING)
        return Live(_native.new_live(self._handle, options), self._labels, self._traits)

    def _tag_batches(
        self, batches: Iterable[list[Prepared]], options: dict[bytes, bytes]
    ) -> Iterator[Result]:
        passed = 0
        for batch in filter(None, batches):
            try:
                results: Iterable[Result] = self._tag(batch, options)
            except _native.DataError:
                results = self._tag_up_to_error(batch, passed, options)
            yield from results
            passed += len(batch)

    def _tag_up_to_error(
        self, batch: list[Prepared], passed: int, options: dict[bytes, bytes]
    ) -> Iterator[Result]:
        """The texts before a bad one still get their results, and the message numbers it among them all."""
        for number, text in enumerate(batch, passed + 1):
            try:
                [result] = self._tag([text], options)
            except _native.DataError as error:
                raise _native.DataError(str(error).replace("<input 1>", f"<input {number}>", 1)) from None
            yield result

    def _tag(self, texts: list[Prepared], options: dict[bytes, bytes]) -> list[Result]:
        answers = self._pack(tuple([source for source, _ in texts]), options)
        return [
            Result(text, answer, self._labels, self._traits)
            if isinstance(answer, bytes)
            else Result(*answer, self._labels, self._traits)
            for (_, text), answer in zip(texts, answers, strict=True)
        ]

    def _pack(
        self, sources: tuple[_inputs.Source, ...], options: dict[bytes, bytes]
    ) -> list[bytes | tuple[str, bytes]]:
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
            return _native.tag(session, tuple(map(_inputs.encodable, sources)))
        finally:
            pool.append(session)

    def evaluate(self, data: Data, **options: object) -> Scores:
        """Tags labelled data, in any form that train() takes, and scores the result. Options:"""
        encoded = _options.encode(_data.with_column_numbers(options, data), _options.SCORING)
        in_memory: _data.InMemory = {}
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
        return f"<tagline.Model of {'spans' if self.info()['scheme'] != 'plain' else 'plain tags'}: {shown}>"


def load(path: FilePath) -> Model:
    """Opens a model's file."""
    return Model(_native.load(os.fsencode(path)))


def train(
    data: Data,
    *,
    dev: Data | None = None,
    unlabelled: Data | None = None,
    progress: bool | Callable[[Epoch], object] = True,
    **options: object,
) -> Model:
    """Trains a model, and keeps the epoch that scores best on `dev`.

    `data` is a path, a list of paths, a pandas DataFrame, a Hugging Face Dataset, or any rows of
    (tokens, tags), (features, tags), (tokens, features, tags), (text, spans) or dicts. Features are a matrix
    of [steps, features], or a dictionary for each step. `progress` prints a line for each epoch, or is called
    with it. Options:
    """
    encoded = _options.encode(_data.with_column_numbers(options, data), _options.TRAINING)
    in_memory: _data.InMemory = {}
    paths = _data.paths_of(data, "data", in_memory)
    if dev is not None:
        encoded[b"dev"] = _data.path_of(dev, "dev", in_memory)
    if unlabelled is not None:
        encoded[b"unlabelled"] = _data.path_of_unlabelled(unlabelled, in_memory)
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
