#!/usr/bin/env python3
"""Accuracy, training time and tagging speed of the default preset beside spaCy's, both with GloVe."""

from measure import Bench, bench_from_arguments, row


def main(bench: Bench) -> None:
    train, dev, test = map(bench.conll, ("train", "dev", "test"))
    model, training = bench.train("default", train, "--dev", dev, "--vectors", bench.glove)
    scores = bench.report("eval", model, test)
    rate = scores["tokens"] / bench.tag(model, test, "--from", "columns", "--threads", 1).seconds
    peer = bench.peer("spacy_peer.py", train, dev, test, bench.glove)
    row("test F1", f"{scores['f1']:.2f}", f"{peer['f1']:.2f}")
    row("training", f"{training.seconds:.0f} s", f"{peer['train_s']:.0f} s")
    row("tagging on one thread, tokens/s", f"{rate:,.0f}", f"{peer['tag_tokens_per_s']:,.0f}")


if __name__ == "__main__":
    with bench_from_arguments(__doc__) as given:
        main(given)
