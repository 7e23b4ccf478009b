"""What the benchmarks share: their arguments, timed processes, and the tables that they print."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Argument = str | int | Path


@dataclass
class Process:
    output: str
    seconds: float
    peak_mib: float


def run(*command: Argument, stdin: str = "") -> Process:
    """Runs a whole process. Its standard error is shown only if it fails."""
    unbent = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as errors:
        given.write(stdin)
        given.seek(0)
        started = time.perf_counter()
        with subprocess.Popen(
            list(map(str, command)), stdin=given, stdout=subprocess.PIPE, stderr=errors, text=True, env=unbent
        ) as process:
            output = process.stdout.read() if process.stdout else ""
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            errors.seek(0)
            sys.exit(f"{command[0]} failed: {errors.read()}")
    return Process(output, seconds, usage.ru_maxrss / 1024)


@dataclass
class Bench:
    tagline: Path
    data: Path
    peers: Path
    folder: Path  # for models and other files

    @property
    def glove(self) -> Path:
        return self.data / "glove/glove.6B.50d.txt.gz"

    def conll(self, split: str) -> Path:
        return self.data / f"conll2003/{split}.txt"

    def peer(self, script: str, *arguments: Argument) -> dict[str, float]:
        figures: dict[str, float] = json.loads(
            run(sys.executable, "-B", self.peers / script, *arguments).output
        )
        return figures

    def train(self, name: str, *arguments: Argument) -> tuple[Path, Process]:
        model = self.folder / f"{name}.tagline"
        log = model.with_suffix(".jsonl")
        return model, run(self.tagline, "train", *arguments, "--threads", 2, "--log", log, "-o", model)

    def report(self, command: str, *arguments: Argument) -> dict[str, Any]:
        figures: dict[str, Any] = json.loads(run(self.tagline, command, *arguments, "--json").output)
        return figures

    def score(self, model: Path, *arguments: Argument) -> float:
        """F1 for spans, else accuracy."""
        scores = self.report("eval", model, *arguments)
        return float(scores.get("f1", scores["accuracy"]))

    def tag(self, model: Path, *arguments: Argument) -> Process:
        return run(self.tagline, "tag", model, *arguments, "-o", os.devnull)


@contextmanager
def bench_from_arguments(description: str | None) -> Iterator[Bench]:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tagline", type=Path, help="the command")
    parser.add_argument("data", type=Path, help="the folder of corpora and vectors")
    parser.add_argument("peers", type=Path, help="the folder of peer scripts, which run in this Python")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the models")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        yield Bench(given.tagline, given.data, given.peers, given.keep or Path(scratch))


def sentences_of(columns: str) -> list[str]:
    """The sentences of a column file, each with its lines, without the marks between documents."""
    blocks = (block.strip("\n") for block in columns.replace("\n\t\n", "\n\n").split("\n\n"))
    return [block for block in blocks if block and not block.startswith("-DOCSTART-")]


def write_sentences(path: Path, sentences: list[str]) -> Path:
    path.write_text("\n\n".join(sentences) + "\n", encoding="utf-8")
    return path


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)
