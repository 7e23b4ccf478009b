"""What the benchmarks share: their arguments, timed processes, and the tables that they print."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Argument = str | int | float | Path
Watcher = Callable[[int], AbstractContextManager[object]]  # is entered with a process's id while it runs


@dataclass
class Process:
    output: str
    seconds: float
    cpu_seconds: float
    peak_mib: float  # never reads lower than this script's own


def run(
    *command: Argument,
    stdin: str = "",
    environment: Mapping[str, str] | None = None,
    watcher: Watcher = nullcontext,
) -> Process:
    """Runs a whole process. Its standard error is shown only if it fails."""
    unbent = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    words, unbent = list(map(str, command)), unbent | dict(environment or {})
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as errors:
        given.write(stdin)
        given.seek(0)
        started = time.perf_counter()
        with (
            subprocess.Popen(
                words, stdin=given, stdout=subprocess.PIPE, stderr=errors, text=True, env=unbent
            ) as process,
            watcher(process.pid),
        ):
            output = process.stdout.read() if process.stdout else ""
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
        if status:
            errors.seek(0)
            sys.exit(f"{' '.join(words)} failed: {errors.read()}")
    return Process(output, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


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

    def train(self, name: str, *arguments: Argument, watcher: Watcher = nullcontext) -> tuple[Path, Process]:
        model = self.folder / f"{name}.tagline"
        log = model.with_suffix(".jsonl")
        command = (self.tagline, "train", "--threads", 2, *arguments, "--log", log, "-o", model)
        return model, run(*command, watcher=watcher)

    def report(self, command: str, *arguments: Argument) -> dict[str, Any]:
        figures: dict[str, Any] = json.loads(run(self.tagline, command, *arguments, "--json").output)
        return figures

    def score(self, model: Path, *arguments: Argument) -> float:
        """F1 for spans, else accuracy."""
        scores = self.report("eval", model, *arguments)
        return float(scores.get("f1", scores["accuracy"]))

    def tag(self, model: Path, *arguments: Argument) -> Process:
        return run(self.tagline, "tag", model, *arguments, "-o", os.devnull)


def compile_c(source: Path, program: Path, *flags: str) -> None:
    run(os.environ.get("CC", "cc"), "-std=gnu23", "-O2", source, *flags, "-o", program)


def new_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tagline", type=Path, help="the command")
    parser.add_argument("data", type=Path, help="the folder of corpora and vectors")
    parser.add_argument("peers", type=Path, help="the folder of peer scripts, which run in this Python")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the models")
    return parser


@contextmanager
def bench_from_arguments(description: str | None) -> Iterator[Bench]:
    given = new_parser(description).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        yield Bench(given.tagline.resolve(), given.data, given.peers, given.keep or Path(scratch))


def sentences_of(columns: str) -> list[str]:
    """The sentences of a column file, each with its lines, without the marks between documents."""
    blocks = (block.strip("\n") for block in columns.replace("\n\t\n", "\n\n").split("\n\n"))
    return [block for block in blocks if block and not block.startswith("-DOCSTART-")]


def write_sentences(path: Path, sentences: Iterable[str]) -> Path:
    path.write_text("\n\n".join(sentences) + "\n", encoding="utf-8")
    return path


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def table(*headings: str, text_columns: int = 1) -> None:
    """Starts a table whose first columns hold words, and the others figures."""
    print()
    row(*headings)
    print("|" + "---|" * text_columns + "--:|" * (len(headings) - text_columns))


def paragraph(text: str) -> None:
    print("\n" + textwrap.fill(text, 125), flush=True)
