"""Frozen BERT vectors for the words of a column file, read with their document around them."""

import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

MODEL = "google-bert/bert-base-cased"
LAYERS = 4  # the upper ones, which are kept
WINDOW_PIECES = 510  # beside [CLS] and [SEP]
BATCH_PIECES = 1536


class Sentence(NamedTuple):
    words: list[str]
    tags: list[str]


class Window(NamedTuple):
    first_word: int  # in the file
    pieces: list[list[int]]  # of each word

    def size(self) -> int:
        return sum(map(len, self.pieces))


def read_documents(path: Path) -> list[list[Sentence]]:
    documents: list[list[Sentence]] = [[]]
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        rows = [line.split() for line in block.split("\n") if line.strip()]
        if rows and rows[0][0] == "-DOCSTART-":
            documents.append([])
        elif rows:
            documents[-1].append(Sentence([row[0] for row in rows], [row[-1] for row in rows]))
    return [document for document in documents if document]


def cut_into_windows(documents: list[list[Sentence]], pieces: dict[str, list[int]]) -> list[Window]:
    """Whole sentences, each in one window. A document's windows are about equal, so none lacks context."""
    windows: list[Window] = []
    words = 0
    for document in documents:
        sentences = [Window(0, [pieces[word] for word in sentence.words]) for sentence in document]
        total = sum(sentence.size() for sentence in sentences)
        share = total / math.ceil(total / WINDOW_PIECES)
        filled = WINDOW_PIECES
        for sentence in sentences:
            if sentence.size() > WINDOW_PIECES:
                sys.exit(f"a sentence has more than {WINDOW_PIECES} word pieces; divide it")
            if filled >= share or filled + sentence.size() > WINDOW_PIECES:
                windows.append(Window(words, []))
                filled = 0
            windows[-1].pieces.extend(sentence.pieces)
            filled += sentence.size()
            words += len(sentence.pieces)
    return windows


def batches_of(windows: list[Window]) -> Iterator[list[Window]]:
    """Of like lengths, so that there is next to no padding."""
    ordered = sorted(windows, key=Window.size, reverse=True)
    while ordered:
        count = BATCH_PIECES // ordered[0].size()
        yield ordered[:count]
        ordered = ordered[count:]


class Bert:
    def __init__(self) -> None:
        self.tokeniser = AutoTokenizer.from_pretrained(MODEL)
        self.network = AutoModel.from_pretrained(MODEL, add_pooling_layer=False).eval()

    def pieces_of(self, documents: list[list[Sentence]]) -> dict[str, list[int]]:
        words = sorted({word for document in documents for sentence in document for word in sentence.words})
        ids = self.tokeniser(words, add_special_tokens=False)["input_ids"]
        return {word: found or [self.tokeniser.unk_token_id] for word, found in zip(words, ids, strict=True)}

    def fill(self, batch: list[Window], vectors: Any) -> None:  # noqa: ANN401
        """A word's vector is the mean of its pieces'.  vectors: [words, LAYERS, width]"""
        first, last = [self.tokeniser.cls_token_id], [self.tokeniser.sep_token_id]
        ids = [first + [piece for word in window.pieces for piece in word] + last for window in batch]
        with torch.inference_mode():
            given = self.tokeniser.pad({"input_ids": ids}, return_tensors="pt")
            states = self.network(**given, output_hidden_states=True).hidden_states
        for window, rows in zip(batch, torch.stack(states[-LAYERS:], 2).numpy(), strict=True):
            sizes = np.array([len(word) for word in window.pieces])
            sums = np.add.reduceat(rows[1 : 1 + window.size()], sizes.cumsum() - sizes)
            vectors[window.first_word : window.first_word + len(sizes)] = sums / sizes[:, None, None]


def extract(source: Path, path: Path) -> None:
    """Writes [words, LAYERS, width] float16 to `path`. A run that was stopped goes on from its last batch."""
    bert, documents = Bert(), read_documents(source)
    batches = list(batches_of(cut_into_windows(documents, bert.pieces_of(documents))))
    words = sum(len(sentence.words) for document in documents for sentence in document)
    partial, progress = path.with_suffix(".partial"), path.with_suffix(".progress")
    done = int(progress.read_text() or 0) if progress.exists() and partial.exists() else 0
    shape = (words, LAYERS, bert.network.config.hidden_size)
    vectors = np.lib.format.open_memmap(partial, "r+" if done else "w+", np.float16, shape)  # type: ignore[no-untyped-call,unused-ignore]
    for number, batch in enumerate(batches[done:], done + 1):
        bert.fill(batch, vectors)
        progress.write_text(str(number))
        print(f"{source}: batch {number} of {len(batches)}", end="\r", file=sys.stderr)
    vectors.flush()
    partial.rename(path)
    progress.unlink()
    print(file=sys.stderr)
