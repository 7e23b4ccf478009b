"""The input files. No model has seen the texts that are tagged, and no sentence of `unseen` is repeated."""

import csv
import gzip
import json
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from measure import Bench, run, sentences_of, write_sentences

SENTENCE = "The firm paid Ada Lovelace in Paris for a plan that nobody has seen ."
FORMATS = ("columns", "conllu", "jsonl", "json", "csv", "text", "lines", "tokens")


@dataclass(frozen=True)
class Text:
    path: Path
    format: str
    tokens: int
    characters: int = 0
    words: int = 0  # distinct
    word_characters: int = 0

    @property
    def arguments(self) -> tuple[Path, str, str]:
        return self.path, "--from", self.format


@dataclass(frozen=True)
class Texts:
    one: dict[str, Text]  # a sentence, in each format
    unseen: dict[str, Text]  # the training text of CoNLL-2000 and EWT
    sample: Text  # every eighth sentence of it
    news: Text  # Reuters-21578, an article a line; its tokens are counted by spaces
    short_lines: Text  # different runs of 15 words from the news
    train: Text  # CoNLL-2003
    dev: Text
    small_train: Text  # a tenth of it
    large_train: Text  # ten times it
    predictions: Text  # that, with its last column repeated


def describe(path: Path, format_name: str, sentences: list[list[str]]) -> Text:
    tokens = [word for sentence in sentences for word in sentence]
    words = set(tokens)
    return Text(path, format_name, len(tokens), sum(map(len, tokens)), len(words), sum(map(len, words)))


def words_of(columns: str) -> list[list[str]]:
    return [[line.split()[0] for line in sentence.split("\n")] for sentence in sentences_of(columns)]


def write(stem: Path, format_name: str, sentences: list[list[str]]) -> Text:
    path = stem.with_suffix(f".{format_name}")
    if format_name == "columns":  # the peers need a tag
        write_sentences(path, ("\n".join(f"{word} O" for word in s) for s in sentences))
    elif format_name == "conllu":
        rows = ((f"{i}\t{word}" + "\t_" * 8 for i, word in enumerate(s, 1)) for s in sentences)
        write_sentences(path, map("\n".join, rows))
    elif format_name == "jsonl":
        path.write_text("".join(json.dumps({"tokens": s}) + "\n" for s in sentences))
    elif format_name == "json":
        path.write_text(json.dumps([{"tokens": s} for s in sentences]))
    elif format_name == "csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(
                [("sentence", "word"), *((i, w) for i, s in enumerate(sentences) for w in s)]
            )
    else:
        end = "\n\n" if format_name == "text" else "\n"
        path.write_text("".join(" ".join(s) + end for s in sentences), encoding="utf-8")
    return describe(path, format_name, sentences)


def prepare(bench: Bench, most: int | None) -> Texts:
    """Takes at most `most` sentences or articles from each source."""
    folder = bench.folder

    def labelled(name: str, columns: str, times: int = 1) -> Text:
        (folder / name).write_text(columns * times, encoding="utf-8")
        return describe(folder / name, "columns", words_of(columns) * times)

    def conll(split: str) -> list[str]:
        return [f"{s}\n\n" for s in bench.conll(split).read_text(encoding="utf-8").strip().split("\n\n")][
            :most
        ]

    sources = (bench.data / "conll2000/train.txt", bench.data / "ud-english-ewt/train.conllu.gz")
    columns = "\n\n".join(run(bench.tagline, "convert", path, "--to", "columns").output for path in sources)
    unseen = [list(words) for words in dict.fromkeys(map(tuple, words_of(columns)))][:most]
    with gzip.open(bench.data / "reuters21578/articles.jsonl.gz") as file:
        news = [words for line in islice(file, most) if (words := json.loads(line)["text"].split())]
    heads = dict.fromkeys(tuple(words[:15]) for words in news if len(words) >= 15)
    blocks = conll("train")
    train = "".join(blocks)
    doubled = "".join(f"{line} {line.split()[-1]}\n" if line else "\n" for line in train.splitlines())
    return Texts(
        one={name: write(folder / "one", name, [SENTENCE.split()]) for name in FORMATS},
        unseen={name: write(folder / "unseen", name, unseen) for name in FORMATS},
        sample=write(folder / "sample", "columns", unseen[::8]),
        news=write(folder / "news", "lines", news),
        short_lines=write(folder / "short", "lines", [list(words) for words in islice(heads, 1000)]),
        train=labelled("train.txt", train),
        dev=labelled("dev.txt", "".join(conll("dev"))),
        small_train=labelled("small.txt", "".join(blocks[: max(len(blocks) // 10, 20)])),
        large_train=labelled("large.txt", train, 10),
        predictions=labelled("predictions.txt", doubled, 10),
    )
