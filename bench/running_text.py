#!/usr/bin/env python3
"""Measures what running text costs in accuracy, and whether confidences mean what they say.

    running_text.py TAGLINE DATA --entities MODEL --treebank MODEL [--split dev]

DATA holds conll2003/ and ud-english-ewt/. The models were trained on those; for token F1, one epoch will do.
"""

import argparse
import gzip
import json
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Record = dict[str, Any]

CLOSERS = {".", ",", ":", ";", "?", "!", ")", "%", "'", "n't", "'s", "'re", "'ve", "'ll", "'m", "'d"}
OPENERS = {"(", "$"}
SENTENCE_GAPS = {"spaces": " ", "line ends": "\n"}


@dataclass
class Tagger:
    command: str
    model: str

    def __call__(self, records: Iterable[Record]) -> list[Record]:
        lines = "".join(json.dumps(record) + "\n" for record in records)
        arguments = [self.command, "tag", self.model, "--from", "jsonl"]
        done = subprocess.run(arguments, input=lines.encode(), stdout=subprocess.PIPE, check=True)
        return [json.loads(line) for line in done.stdout.splitlines()]


def f1(gold: set[Any], found: set[Any]) -> float:
    return 200 * len(gold & found) / (len(gold) + len(found))


def squeezed(text: str) -> int:
    """Places are counted without white space, so that any spacing of the same tokens compares."""
    return len("".join(text.split()))


def token_places(sentences: Iterable[list[str]]) -> set[tuple[int, int, int]]:
    places = set()
    for number, tokens in enumerate(sentences):
        at = 0
        for token in tokens:
            places.add((number, at, at := at + squeezed(token)))
    return places


def token_f1(tag: Tagger, path: Path) -> float:
    texts: list[str] = []
    words: list[list[str]] = []
    for line in gzip.decompress(path.read_bytes()).decode().split("\n"):
        if line.startswith("# text = "):
            texts.append(line.removeprefix("# text = "))
            words.append([])
        elif line.split("\t")[0].isdigit():
            words[-1].append(line.split("\t")[1])
    found = tag({"text": text} for text in texts)
    return f1(token_places(words), token_places(record["tokens"] for record in found))


def detokenise(tokens: list[str]) -> str:
    text, in_quote, follows_opener = "", False, True
    for token in tokens:
        closes = token.lower() in CLOSERS or (token == '"' and in_quote)
        text += token if closes or follows_opener else " " + token
        in_quote ^= token == '"'
        follows_opener = token in OPENERS or (token == '"' and in_quote)
    return text


def span_places(records: Iterable[Record]) -> dict[tuple[int, int, str], float]:
    """Each span's place in all the records end to end, with its confidence."""
    places, before = {}, 0
    for record in records:
        for span in record["spans"]:
            start = before + squeezed(record["text"][: span["start"]])
            places[start, start + squeezed(span["text"]), span["label"]] = span["confidence"]
        before += squeezed(record["text"])
    return places


def gold_places(sentences: list[Record]) -> set[tuple[int, int, str]]:
    """From IOB2 tags."""
    spans: list[tuple[int, int, str]] = []
    at = 0
    for sentence in sentences:
        for token, tag in zip(sentence["tokens"], sentence["tags"], strict=True):
            if tag != "O":
                spans.append((at if tag[0] == "B" else spans.pop()[0], at + len(token), tag[2:]))
            at += len(token)
    return set(spans)


def report_entities(tag: Tagger, path: Path) -> None:
    converted = subprocess.check_output([tag.command, "convert", path, "--to", "jsonl", "--quiet"])
    sentences = [json.loads(line) for line in converted.splitlines()]
    gold = gold_places(sentences)
    found = span_places(tag({"tokens": s["tokens"], "document": s["document"]} for s in sentences))
    own = f1(gold, set(found))
    print(f"entity F1 on its own tokens: {own:.2f}")

    documents: dict[Any, list[str]] = {}
    for sentence in sentences:
        documents.setdefault(sentence["document"], []).append(detokenise(sentence["tokens"]))
    for name, gap in SENTENCE_GAPS.items():
        score = f1(gold, set(span_places(tag({"text": gap.join(texts)} for texts in documents.values()))))
        print(f"as running text, with {name} between sentences: {score:.2f} ({score - own:+.2f})")

    for low, high in [(0, 0.55), (0.55, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 0.99), (0.99, 1.01)]:
        right = [place in gold for place, confidence in found.items() if low <= confidence < high]
        share = f"{100 * sum(right) / len(right):.1f}%" if right else "none"
        print(f"confidence {low:.2f} to {min(high, 1):.2f}: {share} right, of {len(right)} spans")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tagline")
    parser.add_argument("data", type=Path)
    parser.add_argument("--entities", metavar="MODEL")
    parser.add_argument("--treebank", metavar="MODEL")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    args = parser.parse_args()
    if args.treebank:
        score = token_f1(
            Tagger(args.tagline, args.treebank), args.data / f"ud-english-ewt/{args.split}.conllu.gz"
        )
        print(f"token F1 on raw text: {score:.2f}")
    if args.entities:
        report_entities(Tagger(args.tagline, args.entities), args.data / f"conll2003/{args.split}.txt")


if __name__ == "__main__":
    main()
