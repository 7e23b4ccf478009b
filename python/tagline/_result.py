"""The result of tagging one text."""

import html
import zlib
from typing import Any, Generic, TypeVar

from . import _native
from ._data import without_surrogates
from ._native import Span

Item = TypeVar("Item")

_FIELDS: tuple[str, ...] = Span.__match_args__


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
    """A tagged text. Offsets are its indices: `text[span.start:span.end] == span.text`.

    text         the input, or its tokens joined by spaces
    spans        the entities or chunks; none from a model of plain tags
    tokens, tags, confidences    one for each token
    token_spans  the same as a Span for each token, which adds its offsets
    """

    spans = _Unpacked[Span](False)
    token_spans = _Unpacked[Span](True)
    tokens = _Unpacked[str](True, "text")
    tags = _Unpacked[str](True, "label")
    confidences = _Unpacked[float](True, "confidence")

    def __init__(self, text: str, packed: bytes, labels: tuple[str, ...], has_spans: bool) -> None:
        self.text = text
        self._packed = packed
        self._labels = labels
        self._has_spans = has_spans

    @property
    def _findings(self) -> list[Span]:
        return self.spans if self._has_spans else self.token_spans

    def to_dict(self) -> dict[str, Any]:
        """The keys that the command writes as JSON."""
        spans = {"spans": [dict(zip(_FIELDS, span, strict=True)) for span in self.spans]}
        tokens = {"tokens": self.tokens, "tags": self.tags, "confidences": self.confidences}
        return {"text": self.text, **tokens, **(spans if self._has_spans else {})}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result):
            return NotImplemented
        return (self.text, self.token_spans, self.spans) == (other.text, other.token_spans, other.spans)

    def __repr__(self) -> str:
        shown = [f"{span.text!r}/{span.label}" for span in self._findings[:20]]
        more = ["..."] * (len(self._findings) > len(shown))
        return " ".join([f"<tagline.Result of {len(self.tags)} tokens", *shown, *more]) + ">"

    def _repr_html_(self) -> str:
        pieces, passed = [], 0
        for span in self._findings:
            pieces += [_escape(self.text[passed : span.start]), _highlight(span)]
            passed = span.end
        body = "".join(pieces) + _escape(self.text[passed:])
        # The classes keep MathJax from reading "$5 and $6" as a formula.
        classes = "tex2jax_ignore mathjax_ignore"
        return f'<div class="{classes}" dir="auto" style="white-space:pre-wrap;line-height:2.2">{body}</div>'


def _escape(text: str) -> str:
    return html.escape(without_surrogates(text))


def _highlight(span: Span) -> str:
    hue = zlib.crc32(span.label.encode()) % 360
    style = f"background:hsl({hue},80%,85%);color:#000;padding:.25em .35em;border-radius:.35em"
    label = f'<b style="font-size:.7em;margin-inline-start:.5em">{_escape(span.label)}</b>'
    return f'<mark title="{span.confidence:.1%}" style="{style}">{_escape(span.text)}{label}</mark>'
