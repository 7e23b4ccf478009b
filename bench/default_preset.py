#!/usr/bin/env python3
"""Accuracy of the default preset with GloVe, beside CRFsuite's."""

from statistics import mean

from long_runs import conll_with_glove, trained
from measure import Bench, bench_from_arguments, row, sentences_of, write_sentences

SEEDS = (1, 2, 3)


def main(bench: Bench) -> None:
    train, dev, test = map(bench.conll, ("train", "dev", "test"))
    peer = bench.peer("crfsuite_peer.py", train, test)
    models = [trained(bench, f"fast-seed-{n}", *conll_with_glove(bench), "--seed", n) for n in SEEDS]
    row("model file", f"{models[0].stat().st_size / 1e6:.1f} MB")

    lone = write_sentences(bench.folder / "lone.txt", sentences_of(test.read_text(encoding="utf-8")))
    row("test F1, CRFsuite", f"{peer['f1']:.2f}")
    for name, file, precision in (
        ("dev F1", dev, "int8"),
        ("test F1", test, "int8"),
        ("test F1, float", test, "float"),
        ("test F1, each sentence alone", lone, "int8"),
    ):
        scores = [bench.score(model, file, "--precision", precision) for model in models]
        row(name, f"{mean(scores):.2f}", ", ".join(f"{score:.2f}" for score in scores))


if __name__ == "__main__":
    with bench_from_arguments(__doc__) as given:
        main(given)
