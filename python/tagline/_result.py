"""The result of tagging one text."""

import html
import zlib
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from . import _native
from ._data import without_surrogates
from ._inputs import Traits
from ._native import Span

Item = TypeVar("Item")

_FIELDS: tuple[str, ...] = Span.__match_args__


class Segment(NamedTuple):
    """Steps start .. end, without the last. Its confidence is the mean of theirs."""

    start: int
    end: int
    label: str
    confidence: float


class _Unpacked(Generic[Item]):
    """A list that is made on first use, and is an ordinary attribute from then on."""

    def __init__(self, of_tokens: bool, field: str | None = None) -> None:
        self._of_tokens = of_tokens
        self._field = _FIELDS.index(field) if field else -1

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, result: "Result | None", owner: type) -> list[Item]:
        if result is None:
            return self  # type: ignore[return-value]
        items = _native.unpack(result._packed, result.text, result._labels, self._of_tokens, self._field)
        setattr(result, self._name, items)
        return items


class Result:
    """A tagged text or sequence. Offsets are its indices: `text[span.start:span.end] == span.text`.

    text         the input, or its tokens joined by spaces; empty without words
    spans        the entities or chunks; none from a model of plain tags or without words
    segments     the runs of one tag, from a model of numbers; the spans in steps, from one without words
    tokens, tags, confidences    one for each token or step
    token_spans  the same as a Span for each token, which adds its offsets
    """

    _stretches = _Unpacked[Span](False)
    token_spans = _Unpacked[Span](True)
    tokens = _Unpacked[str](True, "text")
    tags = _Unpacked[str](True, "label")
    confidences = _Unpacked[float](True, "confidence")

    def __init__(self, text: str, packed: bytes, labels: tuple[str, ...], traits: Traits) -> None:
        self.text = text
        self._packed = packed
        self._labels = labels
        self._traits = traits

    @property
    def spans(self) -> list[Span]:
        return self._stretches if self._traits.gives_spans else []

    @cached_property
    def segments(self) -> list[Segment]:
        runs = self._stretches if self._traits.gives_segments else []
        return [Segment(run.start, run.end, run.label, run.confidence) for run in runs]

    @property
    def _findings(self) -> list[Span]:
        return self.spans if self._traits.gives_spans else self.token_spans

    def to_dict(self) -> dict[str, Any]:
        """The keys that the command writes as JSON."""
        keys: dict[str, Any] = {"text": self.text, "tokens": self.tokens} if self._traits.takes_words else {}
        keys |= {"tags": self.tags, "confidences": self.confidences}
        if self._traits.gives_spans:
            keys["spans"] = [dict(zip(_FIELDS, span, strict=True)) for span in self.spans]
        if self._traits.gives_segments:
            keys["segments"] = [segment._asdict() for segment in self.segments]
        return keys

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result):
            return NotImplemented
        return (self.text, self.token_spans, self.spans) == (other.text, other.token_spans, other.spans)

    def __repr__(self) -> str:
        if self._traits.gives_segments:
            unit, shown = "steps", [f"{run.start}:{run.end}/{run.label}" for run in self.segments[:21]]
        else:
            unit, shown = "tokens", [f"{span.text!r}/{span.label}" for span in self._findings[:21]]
        more = ["..."] * (len(shown) > 20)
        return " ".join([f"<tagline.Result of {len(self.tags)} {unit}", *shown[:20], *more]) + ">"

    def _repr_html_(self) -> str:
        if self._traits.gives_segments:
            runs = [(f"{run.start}:{run.end}", run.label, run.confidence) for run in self.segments]
            body = " ".join(_highlight(*run) for run in runs)
        else:
            pieces, passed = [], 0
            for span in self._findings:
                pieces.append(_escape(self.text[passed : span.start]))
                pieces.append(_highlight(span.text, span.label, span.confidence))
                passed = span.end
            body = "".join(pieces) + _escape(self.text[passed:])
        # The classes keep MathJax from reading "$5 and $6" as a formula.
        classes = "tex2jax_ignore mathjax_ignore"
        return f'<div class="{classes}" dir="auto" style="white-space:pre-wrap;line-height:2.2">{body}</div>'


def _escape(text: str) -> str:
    return html.escape(without_surrogates(text))


def _highlight(text: str, label: str, confidence: float) -> str:
    hue = zlib.crc32(label.encode()) % 360
    style = f"background:hsl({hue},80%,85%);color:#000;padding:.25em .35em;border-radius:.35em"
    name = f'<b style="font-size:.7em;margin-inline-start:.5em">{_escape(label)}</b>'
    return f'<mark title="{confidence:.1%}" style="{style}">{_escape(text)}{name}</mark>'
