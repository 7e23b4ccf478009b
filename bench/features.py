#!/usr/bin/env python3
"""Sequences of numbers: handwriting, speed beside the same network in PyTorch, and one live step.

It needs the Python package on PYTHONPATH, a C compiler, and libtagline beside the command.
"""

import json
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from measure import Bench, bench_from_arguments, compile_c, row, run

import tagline

HERE = Path(__file__).resolve().parent
FEATURES, TAGS, SEQUENCES, STEPS = 512, 16, 200, 250
EPOCHS, THREADS, REPEATS, LIVE_STEPS = 5, 2, 5, 20000

Clips = tuple[Any, Any]  # [sequences, steps, features] and [sequences, steps]


def handwriting(bench: Bench) -> None:
    train, dev, test = (bench.data / f"ocr-letters/{split}.csv.gz" for split in ("train", "dev", "test"))
    for number, (name, *flags) in enumerate(
        [
            ["default settings"],
            ["without the CRF", "--crf", "off"],
            ["without the BiLSTM", "--word-layers", "0"],
        ]
    ):
        model, training = bench.train(f"letters{number}", train, "--dev", dev, "--features", "2-129", *flags)
        scores = (f"{split} {bench.score(model, path):.2f}" for split, path in (("dev", dev), ("test", test)))
        row(f"letters, {name}", *scores, f"{training.seconds:.1f} s")


def made_up_clips(seed: int) -> Clips:
    """Runs of about 25 steps. Each tag has a faint pattern under much noise, so that neighbours matter."""
    patterns = np.random.default_rng(0).standard_normal((TAGS, FEATURES), np.float32)
    chance = np.random.default_rng(seed)
    runs = (chance.random(SEQUENCES * STEPS) < 1 / 25).cumsum().reshape(SEQUENCES, STEPS)
    y = chance.integers(TAGS, size=runs.max() + 1)[runs]
    return 0.08 * patterns[y] + chance.standard_normal((*y.shape, FEATURES), np.float32), y


def beside_pytorch(bench: Bench, train: Clips, test: Clips) -> None:
    epochs: list[tagline.Epoch] = []
    model = tagline.train(
        zip(*train, strict=True), dev="none", epochs=EPOCHS, threads=THREADS, progress=epochs.append
    )

    def tagging_rate(**options: str) -> float:
        rates = []
        for _ in range(1 + REPEATS):
            started = time.perf_counter()
            steps = sum(len(result.tags) for result in model.tag_many(test[0], threads=THREADS, **options))
            rates.append(steps / (time.perf_counter() - started))
        return median(rates[1:])

    rates = [
        ("training", "training", median(epoch.tokens_per_s for epoch in epochs)),
        ("tagging", "tagging from Python, with confidences", tagging_rate()),
        ("tagging", "the same in float", tagging_rate(precision="float")),
    ]
    data, info = bench.folder / "clips.npz", model.info()
    np.savez(data, x=train[0], y=train[1], test_x=test[0], test_y=test[1])
    script = HERE / "features_peer.py"
    peer = json.loads(run(sys.executable, "-B", script, data, json.dumps(info["settings"]), THREADS).output)
    for key, name, rate in rates:
        row(f"{name}, steps/s", f"{rate:,.0f}", f"{peer[key]:,.0f}", f"{rate / peer[key]:.2f}x")
    row("accuracy", f"{model.evaluate(zip(*test, strict=True)).accuracy:.2f}", f"{peer['accuracy']:.2f}")
    row("weights", f"{info['weights']:,}", f"{peer['weights']:,}")


def live_step(bench: Bench, train: Clips) -> None:
    def show(name: str, *seconds: float) -> None:
        names = ("median", "99th percentile", "worst")
        row(
            f"a live step from {name}",
            *(f"{n} {1000 * s:.3f} ms" for n, s in zip(names, seconds, strict=True)),
        )

    model = tagline.train(zip(*train, strict=True), dev="none", epochs=1, causal=True, progress=False)
    path, program, library = (
        bench.folder / "causal.tagline",
        bench.folder / "live",
        bench.tagline.resolve().parent,
    )
    model.save(path)
    linking = (f"-L{library}", f"-Wl,-rpath,{library}", "-ltagline")
    compile_c(HERE / "live_step.c", program, f"-I{HERE.parent}/include", *linking)
    show("C", *map(float, run(program, path).output.split()))

    live, seconds = model.live(), []
    for vector in train[0].reshape(-1, FEATURES)[:LIVE_STEPS]:
        started = time.perf_counter()
        live.step(vector)
        seconds.append(time.perf_counter() - started)
    show("Python", *np.percentile(seconds, [50, 99, 100]))


def main(bench: Bench) -> None:
    handwriting(bench)
    train = made_up_clips(1)
    beside_pytorch(bench, train, made_up_clips(2))
    live_step(bench, train)


if __name__ == "__main__":
    with bench_from_arguments(__doc__) as given:
        main(given)
