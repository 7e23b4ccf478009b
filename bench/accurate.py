#!/usr/bin/env python3
"""The accurate preset with GloVe on four corpora, and what unlabelled text and a teacher add on CoNLL-2003.

With --keep, the same command goes on after any stop.
"""

from pathlib import Path
from statistics import mean

from long_runs import conll_with_glove, trained
from measure import Argument, Bench, bench_from_arguments, row, run

ACCURATE = ("--preset", "accurate")
SHORTER = (*ACCURATE, "--epochs", 48)  # so that a run with unlabelled text costs little more than the preset
CORPORA = {  # how a split's file is named, and the number of seeds
    "conll2003": ("{}.txt", 3),
    "conll2000": ("{}.txt", 1),
    "ud-english-ewt": ("{}.conllu.gz", 1),
    "wnut17": ("{}.txt", 3),
}


def report(bench: Bench, name: str, test: Path, *models: Path) -> None:
    dev = mean(bench.report("info", model)["dev_score"] for model in models)
    scores = [bench.score(model, test) for model in models]
    each = ", ".join(f"{score:.2f}" for score in scores) if len(models) > 1 else ""
    row(name, f"{dev:.2f}", f"{mean(scores):.2f}", each)


def distil(bench: Bench, teacher: Path, text: Path) -> Path:
    model_labelled = bench.folder / "model-labelled.jsonl"
    run(bench.tagline, "tag", teacher, text, "-o", model_labelled)
    return trained(bench, "student", model_labelled, *conll_with_glove(bench))


def main(bench: Bench) -> None:
    row("model", "dev", "test", "by seed")
    row("---", *["--:"] * 3)
    for name, (pattern, seeds) in CORPORA.items():
        train, dev, test = (bench.data / name / pattern.format(split) for split in ("train", "dev", "test"))
        data: list[Argument] = [train, "--vectors", bench.glove]
        if dev.exists():
            data += ("--dev", dev)
        models = (trained(bench, f"{name}-{n}", *data, *ACCURATE, "--seed", n) for n in range(1, seeds + 1))
        report(bench, name, test, *models)

    conll, test = conll_with_glove(bench), bench.conll("test")
    text = bench.data / "reuters21578/articles.jsonl.gz"
    teacher = trained(bench, "shorter", *conll, *SHORTER)
    report(bench, "accurate for 48 epochs", test, teacher)
    with_text = trained(bench, "unlabelled", *conll, *SHORTER, "--unlabelled", text)
    report(bench, "the same, with unlabelled text", test, with_text)
    student = distil(bench, teacher, text)
    report(bench, "fast, taught by the first of those", test, student)
    again = (bench.conll("train"), "--dev", bench.conll("dev"), "--init", student)
    report(bench, "the same, then on the labelled data alone", test, trained(bench, "finished", *again))


if __name__ == "__main__":
    with bench_from_arguments(__doc__) as given:
        main(given)
