#!/usr/bin/env python3
"""Measures the Python package beside the command line, and Spark beside the package, in one run.

    python_speed.py MODEL TEXT TAGLINE [--tokens N] [--spark-tokens N]

TEXT has a text on each line, and is repeated to reach each size. If its name ends in .jsonl.gz, as that of
reuters21578/articles.jsonl.gz does, each record's "text" is taken.
"""

import argparse
import gzip
import itertools
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import tagline

CORES = len(os.sched_getaffinity(0))
SENTENCE_WORDS = 15


def read_texts(path: Path) -> list[str]:
    if path.name.endswith(".jsonl.gz"):
        with gzip.open(path) as file:
            texts = [json.loads(line)["text"] for line in file]
    else:
        texts = path.read_text(encoding="utf-8").splitlines()
    return [" ".join(text.split()) for text in texts]


def write_repeated(path: Path, texts: list[str], sizes: list[int], tokens: int) -> int:
    """Writes lines until they hold `tokens`, and returns how many they do."""
    written = 0
    with path.open("w", encoding="utf-8") as file:
        for text, size in itertools.cycle(zip(texts, sizes, strict=True)):
            file.write(text + "\n")
            if (written := written + size) >= tokens:
                break
    return written


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def run_command(binary: str, model: str, path: Path, threads: int) -> None:
    arguments = [binary, "tag", model, str(path), "--from", "lines", "--threads", str(threads)]
    subprocess.run(arguments, stdout=subprocess.DEVNULL, check=True)


def run_tag_many(model: str, path: Path, threads: int) -> int:
    """Like the command, it loads the model and reads the file. Returns the number of spans."""
    with path.open(encoding="utf-8") as lines:
        return sum(len(result.spans) for result in tagline.load(model).tag_many(lines, threads=threads))


def compare_with_command(binary: str, model: str, path: Path, tokens: int, threads: int) -> None:
    command = python = math.inf
    for _ in range(2):
        command = min(command, seconds(lambda: run_command(binary, model, path, threads)))
        python = min(python, seconds(lambda: run_tag_many(model, path, threads)))
    print(
        f"tag_many / command line, {threads} thread(s): {command / python:.2f} (bar: 0.70 or more); "
        f"{tokens / python:,.0f} and {tokens / command:,.0f} tokens/s"
    )


def time_sentences(model: str, texts: list[str]) -> None:
    """Each sentence is new to the session, whose word cache starts empty."""
    heads = (text.split()[:SENTENCE_WORDS] for text in texts)
    sentences = list(dict.fromkeys(" ".join(words) for words in heads if len(words) == SENTENCE_WORDS))[:5000]
    tag = tagline.load(model).tag
    times = [1000 * seconds(lambda text=text: tag(text).spans) for text in sentences]  # type: ignore[misc]
    median = statistics.median(times)
    repeated = statistics.median(1000 * seconds(lambda: tag(sentences[0]).spans) for _ in range(1000))
    print(
        f"model.tag on {SENTENCE_WORDS} words / 0.1 ms: {median / 0.1:.2f} (bar: 1 or less); median "
        f"{median:.3f} ms over {len(times)} different sentences, {repeated:.3f} ms for one repeated"
    )


def compare_spark(model: str, path: Path, tokens: int) -> None:
    """The job's time includes shipping the model and starting workers, but not starting Java."""
    from pyspark.sql import SparkSession, functions

    started = time.perf_counter()
    expected = run_tag_many(model, path, threads=1)
    alone = time.perf_counter() - started

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    spark = SparkSession.builder.master(f"local[{CORES}]").config("spark.ui.enabled", "false").getOrCreate()
    texts = spark.read.text(str(path))
    texts.count()
    started = time.perf_counter()
    [[found]] = tagline.spark.tag(texts, model, "value").agg(functions.sum(functions.size("spans"))).collect()
    per_core = CORES * (time.perf_counter() - started)
    spark.stop()
    if tagline.load(model).info()["scheme"] != "plain" and found != expected:
        sys.exit(f"Spark found {found} spans, and tag_many {expected}")
    print(
        f"Spark per core / tag_many on one, {tokens:,} tokens: {alone / per_core:.2f} (bar: 0.50 or more); "
        f"{tokens / per_core:,.0f} and {tokens / alone:,.0f} tokens/s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("text", type=Path)
    parser.add_argument("tagline")
    parser.add_argument("--tokens", type=int, default=2_000_000, help="for the command line and tag_many")
    parser.add_argument("--spark-tokens", type=int, default=20_000_000, help="0 leaves Spark out")
    arguments = parser.parse_args()
    model, texts = arguments.model, read_texts(arguments.text)
    sizes = [len(result.tags) for result in tagline.load(model).tag_many(texts)]
    if not any(sizes):
        sys.exit(f"{arguments.text}: there is no text in it")

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "texts.txt")
        tokens = write_repeated(path, texts, sizes, arguments.tokens)
        for threads in sorted({1, CORES}):
            compare_with_command(arguments.tagline, model, path, tokens, threads)
        time_sentences(model, texts)
        if arguments.spark_tokens:
            compare_spark(model, path, write_repeated(path, texts, sizes, arguments.spark_tokens))


if __name__ == "__main__":
    main()
