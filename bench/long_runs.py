"""Training that outlasts a sitting: the same command goes on from what it left in the folder of --keep."""

from pathlib import Path

from measure import Argument, Bench, run


def trained(bench: Bench, name: str, *arguments: Argument) -> Path:
    """The finished model of that name."""
    model = bench.folder / f"{name}.tagline"
    if not model.exists():
        run(bench.tagline, "train", *arguments, "--resume", "--log", model.with_suffix(".jsonl"), "-o", model)
    return model


def conll_with_glove(bench: Bench) -> tuple[Argument, ...]:
    return bench.conll("train"), "--dev", bench.conll("dev"), "--vectors", bench.glove
