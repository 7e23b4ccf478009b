"""A spaCy pipeline component. Needs the extra `tagline[spacy]`.

>>> nlp.add_pipe("tagline", config={"model": "ner.tagline"})
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Token
from spacy.util import filter_spans, minibatch

from ._model import Model, load

_FILE_NAME = "model.tagline"


class Component:
    """A model of spans adds to `doc.ents`. Plain tags set `tag_`, and `pos_` if they are universal."""

    def __init__(self, path: str | None) -> None:
        self._path = path
        self._model: Model | None = None

    @property
    def tagger(self) -> Model:
        """Loaded late, because a saved pipeline brings its own copy, and the path may be gone.

        It is not called `model`, since spaCy probes every component for that name.
        """
        if self._model is None:
            if self._path is None:
                raise ValueError('the component has no model; give config={"model": PATH}, or set .tagger')
            self._model = load(self._path)
        return self._model

    @tagger.setter
    def tagger(self, model: Model) -> None:
        self._model = model

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            (self._add_entities if self.tagger._traits.gives_spans else self._set_tags)(batch)
            yield from batch

    def _add_entities(self, docs: list[Doc]) -> None:
        """The model splits the text its own way, and a span then widens to spaCy's tokens."""
        for doc, result in zip(docs, self.tagger.tag_many(doc.text for doc in docs), strict=True):
            spans = [doc.char_span(s.start, s.end, s.label, alignment_mode="expand") for s in result.spans]
            free = [span for span in spans if span and not any(token.ent_type for token in span)]
            doc.set_ents([*doc.ents, *filter_spans(free)])

    def _set_tags(self, docs: list[Doc]) -> None:
        sentences = [sentence for doc in docs for sentence in _sentences(doc)]
        results = self.tagger.tag_many([token.text for token in sentence] for sentence in sentences)
        is_universal = set(self.tagger._labels) <= {*UNIVERSAL_TAGS, "_"}
        for sentence, result in zip(sentences, results, strict=True):
            for token, tag in zip(sentence, result.tags, strict=True):
                token.tag_ = tag
                if is_universal and tag != "_":
                    token.pos_ = tag

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.tagger.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        self.tagger = Model.from_bytes(data)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        self.tagger.save(Path(path, _FILE_NAME))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        self.tagger = load(Path(path, _FILE_NAME))
        return self


def _sentences(doc: Doc) -> list[list[Token]]:
    parts = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    return [[token for token in part if not token.is_space] for part in parts]


def make_component(nlp: Language, name: str, model: str | None) -> Component:
    return Component(model)


Language.factory("tagline", default_config={"model": None}, func=make_component)
