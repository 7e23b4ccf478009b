#!/usr/bin/env python3
"""CoNLL-2003 F1 with frozen bert-base-cased vectors as features. Needs transformers and the tagline package.

Each of the --ways is trained with default settings and any --set. Only the best on dev meets the test set.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from bert_vectors import extract, read_documents
from measure import row

import tagline

SPLITS = ("dev", "test", "train")
WAYS = {
    "mean": "the mean of the upper four layers",
    "all": "those four side by side",
    "mean+words": "the mean, with words and GloVe",
    "all+words": "all four, with words and GloVe",
}


def rows_of(source: Path, cached: Path, way: str) -> Iterator[dict[str, Any]]:
    vectors, at = np.load(cached, mmap_mode="r"), 0
    for number, document in enumerate(read_documents(source)):
        for words, tags in document:
            layers = vectors[at : at + len(words)].astype(np.float32)
            at += len(words)
            features = layers.mean(1) if way.startswith("mean") else layers.reshape(len(words), -1)
            extra = {"tokens": words, "document": number} if way.endswith("+words") else {}
            yield {"features": features, "tags": tags, **extra}


def main(given: argparse.Namespace) -> None:
    def files(split: str) -> tuple[Path, Path]:
        return given.data / f"conll2003/{split}.txt", given.cache / f"{split}.npy"

    def score(model: tagline.Model, split: str, way: str) -> float:
        return model.evaluate(rows_of(*files(split), way), threads=given.threads).f1

    torch.set_num_threads(given.threads)
    given.cache.mkdir(parents=True, exist_ok=True)
    for source, cached in map(files, SPLITS):
        if not cached.exists():
            extract(source, cached)

    trained, settings = [], dict(pair.split("=", 1) for pair in given.set)
    for way in given.ways:
        glove = given.data / "glove/glove.6B.50d.txt.gz" if way.endswith("+words") else None
        started = time.perf_counter()
        train, dev = (rows_of(*files(split), way) for split in ("train", "dev"))
        model = tagline.train(train, dev=dev, vectors=glove, threads=given.threads, **settings)
        seconds = time.perf_counter() - started
        trained.append((score(model, "dev", way), way, model))
        row(WAYS[way], f"dev F1 {trained[-1][0]:.2f}", f"{seconds:.0f} s")
    _, way, model = max(trained, key=lambda result: result[0])
    row(WAYS[way], f"test F1 {score(model, 'test', way):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora and vectors")
    parser.add_argument("cache", type=Path, help="a folder that keeps BERT's vectors, 1.9 GB")
    described = "\n".join(f"{way}: {meaning}" for way, meaning in WAYS.items())
    parser.add_argument(
        "--ways", nargs="+", choices=WAYS, default=["mean+words"], metavar="WAY", help=described
    )
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--set", nargs="+", default=[], metavar="KEYWORD=VALUE", help="such as seed=2")
    main(parser.parse_args())
