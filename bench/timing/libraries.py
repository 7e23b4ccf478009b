"""C and Python beside the command line, and Spark beside Python."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from measure import Argument, Process, paragraph, row, run, table

from timing.lab import DEFAULT, ROOT, Lab, memory, rate
from timing.texts import Text

Caller = Callable[..., Process]


def c_caller(lab: Lab) -> Caller:
    build = lab.bench.tagline.parent
    program = lab.compile("caller.c", f"-I{ROOT}/include", f"-L{build}", f"-Wl,-rpath,{build}", "-ltagline")
    return lambda *arguments: run(program, *arguments)


def python_caller(lab: Lab) -> Caller:
    """It takes the package from the build folder, if that has one."""
    script = Path(__file__).with_name("caller.py")
    environment = {"PYTHONPATH": str(lab.bench.tagline.parent / "python")}
    return lambda *arguments: run(sys.executable, "-B", script, *arguments, environment=environment)


def report(lab: Lab) -> None:
    paragraph("### C and Python")
    paragraph(
        "Whole processes, with Python's start, in tokens a second and with peak MiB. Tagging takes running "
        "text, and reads each result's spans. The other commands are one call of the library each."
    )
    callers = c_caller(lab), python_caller(lab)
    table(
        "job",
        "preset",
        "threads",
        "command line",
        "C",
        "Python",
        "Python against the command",
        text_columns=2,
    )

    def compare(name: str, preset: str, text: Text, threads: int, ours: Process, *job: Argument) -> None:
        def time(call: Caller) -> Process:
            return lab.typical(lambda: call(*job, text.path, threads), 1)

        c, python = map(time, callers)
        if c.output != python.output:
            sys.exit(f"{name}: C gave {c.output.strip()}, and Python {python.output.strip()}")
        cells = (f"{rate(text.tokens, process)} ({memory(process)})" for process in (ours, c, python))
        row(name, f"`{preset}`", str(threads), *cells, f"{ours.seconds / python.seconds:.2f}x")

    for preset in lab.presets:
        text = lab.texts.short_lines if lab.is_slow(preset) else lab.texts.news
        for threads in (1, 2) if preset == DEFAULT else (2,):
            compare(
                "`tag_many`", preset, text, threads, lab.tag(preset, text, threads), "many", lab.model(preset)
            )
    model, text = lab.model(DEFAULT), lab.texts.train
    compare(
        "`evaluate`", DEFAULT, text, 2, lab.command("eval", model, text.path, "--threads", 2), "eval", model
    )
    _, training = lab.bench.train("epoch", text.path, "--epochs", 1)
    compare("`train`, one epoch", DEFAULT, text, 2, training, "train", DEFAULT)

    paragraph("A call on 15 words takes, as the median of different sentences in a new session:")
    table("preset", "C", "Python")
    for preset in lab.presets:
        times = (
            float(call("each", lab.model(preset), lab.texts.short_lines.path).output) for call in callers
        )
        row(f"`{preset}`", *(f"{microseconds / 1000:.3f} ms" for microseconds in times))


def report_spark(lab: Lab) -> None:
    call, model, copies = python_caller(lab), lab.model(DEFAULT), 14
    path, words = lab.bench.folder / "spark.txt", copies * lab.texts.news.tokens
    with path.open("wb") as file:
        for _ in range(copies):
            with lab.texts.news.path.open("rb") as news:
                shutil.copyfileobj(news, file)
    alone = call("many", model, path, 1)
    found, seconds = call("spark", model, path, 2).output.split()[-2:]
    if found != alone.output.strip():
        sys.exit(f"Spark found {found} spans, and tag_many {alone.output.strip()}")
    per_core = words / (2 * float(seconds))
    paragraph(
        f"On {words:,} words with two local workers, Spark tags {per_core:,.0f} a second on each core, which "
        f"is {per_core * alone.seconds / words:.2f}x `tag_many` on one."
    )
