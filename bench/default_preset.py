#!/usr/bin/env python3
"""Accuracy, training time and tagging speed of the default preset with GloVe, beside CRFsuite's."""

from pathlib import Path
from statistics import mean, median

from measure import Bench, bench_from_arguments, row, run, sentences_of, write_sentences

SEEDS = (1, 2, 3)
REPEATS = 9


def unseen_text(bench: Bench) -> tuple[Path, int]:
    """The words of the CoNLL-2000 and EWT training sets, with no sentence repeated."""
    sources = (bench.data / "conll2000/train.txt", bench.data / "ud-english-ewt/train.conllu.gz")
    columns = "\n\n".join(run(bench.tagline, "convert", path, "--to", "columns").output for path in sources)
    words = ("\n".join(line.split()[0] for line in s.split("\n")) for s in sentences_of(columns))
    distinct = list(dict.fromkeys(words))
    return write_sentences(bench.folder / "unseen.conll", distinct), sum(s.count("\n") + 1 for s in distinct)


def time_tagging(bench: Bench, model: Path, peer: float) -> None:
    text, tokens = unseen_text(bench)

    def rate(*arguments: str | Path) -> float:
        return tokens / median(bench.tag(model, *arguments).seconds for _ in range(REPEATS))

    one, two = rate(text, "--threads", "1"), rate(text, "--threads", "2")
    row(f"tagging {tokens:,} tokens, one thread", f"{one:,.0f}/s", f"{peer:,.0f}/s", f"{one / peer:.2f}x")
    row("two threads", f"{two:,.0f}/s", f"{two / one:.2f}x one")
    row("one thread, float", f"{rate(text, '--threads', '1', '--precision', 'float'):,.0f}/s")

    prose = bench.folder / "unseen.txt"
    write_sentences(prose, [s.replace("\n", " ") for s in sentences_of(text.read_text(encoding="utf-8"))])
    as_json = rate(prose, "--threads", "1")
    row("running text to JSON Lines, one thread", f"{as_json:,.0f}/s", f"{as_json / one:.0%} of columns")

    start = median(run(bench.tagline, "tag", model, stdin="Ada saw Paris.").seconds for _ in range(REPEATS))
    row("start to exit, one sentence", f"{1000 * start:.0f} ms")


def main(bench: Bench) -> None:
    train, dev, test = map(bench.conll, ("train", "dev", "test"))
    peer = bench.peer("crfsuite_peer.py", train, test)
    runs = [
        bench.train(f"seed{n}", train, "--dev", dev, "--vectors", bench.glove, "--seed", n) for n in SEEDS
    ]
    models = [model for model, _ in runs]
    seconds = mean(process.seconds for _, process in runs)
    row("training", f"{seconds:.1f} s", f"{peer['train_s']:.1f} s", f"{seconds / peer['train_s']:.2f}x")
    row("peak memory in training", f"{max(process.peak_mib for _, process in runs):.0f} MiB")
    row("model file", f"{models[0].stat().st_size / 1e6:.1f} MB")
    time_tagging(bench, models[0], peer["tag_core_tokens_per_s"])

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
