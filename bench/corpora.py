#!/usr/bin/env python3
"""Test scores of the default settings without word vectors, beside CRFsuite's, on five corpora."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import Bench, bench_from_arguments, row, run


def first_sentences(bench: Bench, count: int) -> Path:
    """The start of the CoNLL-2003 training set, with its marks between documents."""
    text = bench.conll("train").read_text(encoding="utf-8")
    ends = [match.end() for match in re.finditer(r"^(?!-DOCSTART-).+\n\n", text, re.MULTILINE)]
    path = bench.folder / f"first{count}.txt"
    path.write_text(text[: ends[count - 1]], encoding="utf-8")
    return path


def as_columns(bench: Bench, path: Path) -> Path:
    """The peer reads only columns."""
    if ".conllu" not in path.suffixes:
        return path
    columns = bench.folder / f"{path.name}.tsv"
    run(bench.tagline, "convert", path, "--to", "columns", "-o", columns)
    return columns


def main(bench: Bench) -> None:
    def splits(pattern: str) -> list[Path]:
        return [bench.data / pattern.format(split) for split in ("train", "dev", "test")]

    corpora = {
        "CoNLL-2003": splits("conll2003/{}.txt"),
        "its first 500 sentences": [first_sentences(bench, 500), bench.conll("dev"), bench.conll("test")],
        "CoNLL-2000": splits("conll2000/{}.txt"),
        "WNUT-17": splits("wnut17/{}.txt"),
        "EWT UPOS": splits("ud-english-ewt/{}.conllu.gz"),
    }

    def crfsuite(files: list[Path]) -> float:
        figures = bench.peer("crfsuite_peer.py", as_columns(bench, files[0]), as_columns(bench, files[2]))
        return figures.get("f1") or figures["accuracy"]

    with ThreadPoolExecutor(2) as pool:
        peers = list(pool.map(crfsuite, corpora.values()))
    for number, (name, (train, dev, test)) in enumerate(corpora.items()):
        model, training = bench.train(f"corpus{number}", train, *(("--dev", dev) if dev.exists() else ()))
        score, size = bench.score(model, test), model.stat().st_size / 1e6
        row(name, f"{score:.2f}", f"{peers[number]:.2f}", f"{training.seconds:.0f} s", f"{size:.1f} MB")


if __name__ == "__main__":
    with bench_from_arguments(__doc__) as given:
        main(given)
