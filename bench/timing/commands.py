"""The commands other than `train` and `tag`."""

from measure import Argument, paragraph, row, table

from timing.lab import DEFAULT, Lab, memory, milliseconds, rate
from timing.texts import SENTENCE


def report(lab: Lab) -> None:
    large = lab.texts.large_train
    paragraph("### Other commands")
    paragraph(
        f"Whole processes on one thread, on the CoNLL-2003 training file ten times over ({large.tokens:,} "
        f"tokens). For `score`, its last column is repeated. The model is `{DEFAULT}`."
    )
    table("command", "one sentence", "tokens/s", "peak MiB")
    one = lab.bench.folder / "labelled.txt"
    one.write_text("".join(f"{word} {'B-X B-X' if word.istitle() else 'O O'}\n" for word in SENTENCE.split()))

    def time(name: str, *arguments: Argument) -> None:
        small = lab.command(*arguments, one, "--threads", 1)
        text = lab.texts.predictions if name == "score" else large
        process = lab.command(*arguments, text.path, "--threads", 1)
        row(f"`{name}`", milliseconds(small), rate(text.tokens, process), memory(process))

    time("eval", "eval", lab.model(DEFAULT))
    time("score", "score")
    time("check", "check")
    for output in ("columns", "jsonl"):
        time(f"convert --to {output}", "convert", "--to", output)
    info = lab.command("info", lab.model(DEFAULT))
    row("`info`", milliseconds(info), "", memory(info))
