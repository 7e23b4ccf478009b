#!/usr/bin/env python3
"""The paper's table on CoNLL-2003, in floats: three seeds, and three ablations.

It takes hours. With --keep, the same command goes on after any stop. Each core trains a model of its own.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, stdev

from long_runs import conll_with_glove, trained
from measure import Bench, bench_from_arguments, paragraph, row

SEEDS = {f"seed {n}": (f"--seed {n}", "") for n in (1, 2, 3)}
ABLATIONS = {
    "without highway layers": ("--highway-layers 0", "90.79"),
    "without language models": ("--lm-weight 0", "90.95"),
    "with learned loss weights": ("--lm-weight learned", ""),
}
PUBLISHED = "91.24 ± 0.12"


def main(bench: Bench) -> None:
    runs = SEEDS | ABLATIONS

    def train(name: str) -> Path:
        settings = f"--preset paper --threads 1 {runs[name][0]}".split()
        return trained(bench, f"paper-{name.replace(' ', '-')}", *conll_with_glove(bench), *settings)

    row("model", "dev F1", "test F1", "published")
    row("---", *["--:"] * 3)
    models, devs, tests = {}, {}, {}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for name, model in zip(runs, pool.map(train, runs), strict=True):
            models[name] = model
            devs[name], tests[name] = (
                bench.score(model, bench.conll(s), "--precision", "float") for s in ("dev", "test")
            )
            row(name, f"{devs[name]:.2f}", f"{tests[name]:.2f}", runs[name][1])
    dev, seeds = mean(devs[name] for name in SEEDS), [tests[name] for name in SEEDS]
    row("mean of the seeds", f"{dev:.2f}", f"{mean(seeds):.2f} ± {stdev(seeds):.2f}", PUBLISHED)
    in_bytes = mean(bench.score(models[name], bench.conll("test")) for name in SEEDS)
    paragraph(f"In int8 the mean is {in_bytes:.2f}.")


if __name__ == "__main__":
    with bench_from_arguments(__doc__) as given:
        main(given)
