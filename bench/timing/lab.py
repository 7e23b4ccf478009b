"""What the sections share. Each thing is made or measured when it is first needed, and only once."""

import json
import os
import re
import subprocess
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from measure import Argument, Bench, Process, compile_c, run

from timing import profiles, texts
from timing.texts import Text, Texts

DEFAULT = "fast"
INSTRUCTION_SETS = ("avx512vnni", "avx512", "avx2", "neondot", "neon", "portable")
ROOT = Path(__file__).resolve().parents[2]
MOST_REPEATS = 9


@dataclass
class Training:
    text: Text
    model: Path
    process: Process
    epochs: int
    rate: float  # tokens a second, without dev passes
    serial_share: float | None


@dataclass
class Lab:
    bench: Bench
    kept: Path | None
    is_trial: bool
    trainings: dict[str, Training] = field(default_factory=dict)
    descriptions: dict[str, dict[str, Any]] = field(default_factory=dict)

    @cached_property
    def texts(self) -> Texts:
        """Another process makes them, since this one's peak memory would count as its children's."""
        with ProcessPoolExecutor(1) as pool:
            return pool.submit(texts.prepare, self.bench, 40 if self.is_trial else None).result()

    @cached_property
    def presets(self) -> list[str]:
        [choices] = re.findall(
            r"^\s+--preset[ =](\S+)", run(self.bench.tagline, "train", "--help").output, re.M
        )
        return list(choices.split("|"))

    @cached_property
    def instruction_sets(self) -> list[str]:
        """Those that this processor runs, best first."""
        command = list(map(str, (self.bench.tagline, "tag", self.model(DEFAULT), "--from", "tokens")))

        def runs(name: str) -> bool:
            environment = os.environ | {"TAGLINE_KERNELS": name}
            done = subprocess.run(command, input=b"word\n", env=environment, capture_output=True, check=False)
            return done.returncode == 0

        return list(filter(runs, INSTRUCTION_SETS))

    @cached_property
    def peaks(self) -> dict[str, float]:
        """Multiply-adds a second on one core, by precision."""
        program = self.compile("peak.c", "-march=native")
        figures: dict[str, float] = json.loads(run(program).output)
        return figures

    @cached_property
    def crfsuite(self) -> dict[str, float]:
        return self.bench.peer("crfsuite_peer.py", self.texts.train.path, self.texts.unseen["columns"].path)

    def torch(self, job: str, text: Text, batch: int, seconds: float) -> dict[str, float]:
        seconds = 0.01 if self.is_trial else seconds
        return self.bench.peer("torch_peer.py", job, text.path, "--batch", batch, "--seconds", seconds)

    def compile(self, source: str, *flags: str) -> Path:
        program = self.bench.folder / Path(source).stem
        compile_c(Path(__file__).with_name(source), program, *flags)
        return program

    def training(self, preset: str) -> Training:
        """The default preset's whole run. The paper's has an epoch, and any other an epoch of a tenth."""
        if preset not in self.trainings:
            text = self.texts.train if preset in (DEFAULT, "paper") else self.texts.small_train
            is_whole = preset == DEFAULT and not self.is_trial
            options = ("--dev", self.texts.dev.path) if is_whole else ("--dev", "none", "--epochs", 1)
            vectors = ("--vectors", self.bench.glove, "--vectors-limit", 1000 if self.is_trial else 0)
            watch = profiles.Watch(self.bench.folder)
            model, process = self.bench.train(
                preset, text.path, "--preset", preset, *options, *vectors, watcher=watch.attach
            )
            log = [json.loads(line) for line in model.with_suffix(".jsonl").read_text().splitlines()]
            rate = len(log) / sum(1 / epoch["tokens_per_s"] for epoch in log)
            self.trainings[preset] = Training(
                text, model, process, len(log), rate, watch.serial_share(process)
            )
        return self.trainings[preset]

    def model(self, preset: str) -> Path:
        kept = self.kept / f"{preset}.tagline" if self.kept else None
        return kept if kept and kept.exists() else self.training(preset).model

    def info(self, preset: str) -> dict[str, Any]:
        if preset not in self.descriptions:
            self.descriptions[preset] = self.bench.report("info", self.model(preset))
        return self.descriptions[preset]

    def typical(self, start: Callable[[], Process], seconds: float) -> Process:
        """The median of up to nine runs: as many as start within `seconds`."""
        runs = [start()]
        while not self.is_trial and len(runs) < MOST_REPEATS and sum(r.seconds for r in runs) < seconds:
            runs.append(start())
        return sorted(runs, key=lambda process: process.seconds)[len(runs) // 2]

    def command(self, *arguments: Argument, seconds: float = 1, kernels: str = "") -> Process:
        command = (self.bench.tagline, *arguments, "-o", os.devnull)
        return self.typical(lambda: run(*command, environment={"TAGLINE_KERNELS": kernels}), seconds)

    def tag(
        self, preset: str, text: Text, threads: int, *options: Argument, seconds: float = 1, kernels: str = ""
    ) -> Process:
        arguments = (self.model(preset), *text.arguments, "--threads", threads, *options)
        return self.command("tag", *arguments, seconds=seconds, kernels=kernels)

    def is_slow(self, preset: str) -> bool:
        """Whether it reads the characters of every token, and so gets less text."""
        return bool(self.info(preset)["settings"]["char-scope"] == "sentence")

    def text_for(self, preset: str) -> Text:
        return self.texts.sample if self.is_slow(preset) else self.texts.unseen["columns"]


def rate(tokens: int, process: Process) -> str:
    return f"{tokens / process.seconds:,.0f}"


def milliseconds(process: Process) -> str:
    return f"{1000 * process.seconds:.1f} ms"


def memory(process: Process) -> str:
    return f"{process.peak_mib:.0f}"


def share(part: float | None) -> str:
    return "not measured" if part is None else f"{part:.1%}"
