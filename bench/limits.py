#!/usr/bin/env python3
"""Measures time and peak memory at a usual size and at ten times it, and prints a Markdown table.

    limits.py TAGLINE MODEL [--pipe GB] [--scale X] [--threads N]

All input is made up. `tag` reads it from a pipe and writes JSONL, which must be at least twice as long. Peak
memory is the resident size, with the pages of the model that were touched, and never reads lower than this
script's own.

The pipe of short new words is 10 and 100 MB, since each such word goes through the character readers. The
pipe of --pipe GB is made to pass in minutes: its words, also all new, are 1,000 bytes long, and a tiny model
tags them. It shows that memory does not grow with the input. Its speed says nothing about real text.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

Chunks = Iterator[bytes]

MB = 10**6
TINY = ["--word-hidden=8", "--char-hidden=4", "--epochs=1"]
WORDS = b"the firm paid Ada Lovelace in Paris for a plan "


def sentence(words: int) -> Chunks:
    for _ in range(words // 1000):
        yield WORDS * 100


def repeated(unit: bytes) -> Callable[[int], Chunks]:
    def chunks(size: int) -> Chunks:
        for _ in range(size // (1000 * len(unit))):
            yield unit * 1000

    return chunks


def new_words(length: int) -> Callable[[int], Chunks]:
    """Paragraphs of 100 words. A word starts with its place and its paragraph's number, in letters."""
    letters = bytes.maketrans(b"0123456789", b"ghijklmnop")
    paragraph = (
        b" ".join((b"%02d@" % i).translate(letters) + b"z" * (length - 8) for i in range(100)) + b"\n\n"
    )

    def chunks(size: int) -> Chunks:
        for number in range(size // (100 * (length + 1))):
            yield paragraph.replace(b"@", (b"%06x" % number).translate(letters))

    return chunks


def corpus(tokens: int) -> Chunks:
    """Columns with one distinct word for every ten tokens."""
    for i in range(tokens // 10):
        yield (
            b"name%d B-PER\n" % (i // 2) + b"paid O\nin O\nParis B-LOC\nfor O\n" * 2 + b"w%d O\n\n" % (i // 2)
        )


def feed(chunks: Iterable[bytes], pipe: IO[bytes]) -> int:
    with pipe:
        return sum(map(pipe.write, chunks))


def measure(command: list[str], chunks: Chunks) -> tuple[str, float]:
    """The table's cells, and the bytes that came out for each that went in."""
    started = time.perf_counter()
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        assert process.stdin and process.stdout  # noqa: PT018
        sent = pool.submit(feed, chunks, process.stdin)
        received = 0
        while piece := os.read(process.stdout.fileno(), MB):
            received += len(piece)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed")
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return f"{seconds:.2f} | {cpu:.2f} | {usage.ru_maxrss / 1024:.0f}", received / sent.result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tagline")
    parser.add_argument("model")
    parser.add_argument("--pipe", type=float, default=10, help="GB in the larger pipe of long words (10)")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the other sizes")
    parser.add_argument("--threads", default="1")
    given = parser.parse_args()

    def row(name: str, arguments: list[str], make: Callable[[int], Chunks], larger: float, unit: str) -> None:
        for size in (round(larger / 10), round(larger)):
            cells, growth = measure(
                [given.tagline, *arguments, "--quiet", "--threads", given.threads], make(size)
            )
            if arguments[0] == "tag" and growth < 2:  # a record has both its text and its tokens
                raise SystemExit(f"{name}: input was lost")
            amount = f"{size / MB:,g}" if unit == "MB" else f"{size:,}"
            print(f"| `{arguments[0]}`, {name} | {amount} {unit} | {cells} |", flush=True)

    with tempfile.TemporaryDirectory() as folder:
        tiny, trained = (str(Path(folder, name)) for name in ("tiny", "trained"))
        subprocess.run(
            [given.tagline, "train", "-o", tiny, "--quiet", *TINY], input=b"".join(corpus(1000)), check=True
        )
        tag, million = ["tag", given.model], MB * given.scale
        print("| job | size | seconds | CPU seconds | peak MiB |\n|---|--:|--:|--:|--:|")
        row("one sentence", tag, sentence, 2 * million, "words")
        row("one token", tag, repeated(b"x"), 10 * million, "MB")
        row("a token in every byte", tag, repeated(b"(;"), 16 * million, "MB")
        row(
            "a log without blank lines", tag, repeated(b"12:00:01 INFO " + WORDS + b"\n"), 200 * million, "MB"
        )
        row("short new words", tag, new_words(9), 100 * million, "MB")
        row("long new words, tiny model", ["tag", tiny], new_words(1000), given.pipe * 1000 * MB, "MB")
        row("columns", ["eval", tiny], corpus, 2 * million, "tokens")
        row("one epoch", ["train", "-o", trained, "--epochs=1"], corpus, 2 * million, "tokens")


if __name__ == "__main__":
    main()
