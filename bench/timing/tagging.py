"""`tagline tag`, always as a whole process."""

import os

from measure import Argument, Process, paragraph, row, table

from timing.lab import DEFAULT, Lab, memory, milliseconds, rate, share
from timing.machine import tagging_work
from timing.profiles import serial_share_of_tagging
from timing.texts import FORMATS

RUNTIMES = {"pytorch": "PyTorch", "onnxruntime_fp32": "ONNX Runtime", "onnxruntime_int8": "ONNX Runtime int8"}
PEER_BATCHES = (1, 8, 32)


def of_peak(lab: Lab, preset: str, process: Process, threads: int, precision: str) -> str:
    work = tagging_work(lab.info(preset), lab.text_for(preset))
    return f"{work / process.seconds / (threads * lab.peaks[precision]):.0%}"


def against_peers(lab: Lab) -> None:
    paragraph("### Tagging")
    paragraph(
        f"Columns to columns, on the CoNLL-2000 and EWT training text: {lab.text_for(DEFAULT).tokens:,} "
        f"tokens, or {lab.texts.sample.tokens:,} of them for `paper`. The peers have the same text, but "
        "their times leave out reading it and making features."
    )
    table(
        "preset",
        "options",
        "threads",
        "tokens/s",
        "best peer",
        "ratio",
        "of the peak",
        "peak MiB",
        text_columns=2,
    )
    papers = [
        (speed, f"{RUNTIMES[runtime]}, batch {batch}")
        for batch in PEER_BATCHES
        for runtime, speed in lab.torch("tag", lab.texts.sample, batch, seconds=2.5).items()
    ]

    def time(
        preset: str, threads: int, options: tuple[Argument, ...], peers: list[tuple[float, str]]
    ) -> None:
        text = lab.text_for(preset)
        process = lab.tag(preset, text, threads, *options, seconds=3 if peers else 1)
        speed, name = max(peers, default=(0, ""))
        row(
            f"`{preset}`",
            f"`{' '.join(map(str, options))}`" if options else "",
            str(threads),
            rate(text.tokens, process),
            f"{speed:,.0f} ({name})" if peers else "",
            f"**{text.tokens / process.seconds / speed:.2f}x**" if peers else "",
            of_peak(lab, preset, process, threads, "float" if "float" in options else "int8"),
            memory(process),
        )

    for preset in lab.presets:
        peers = papers if preset == "paper" else []
        crfsuite = (
            [(lab.crfsuite["tag_core_tokens_per_s"], "CRFsuite's decoder")] if preset == DEFAULT else []
        )
        time(preset, 1, (), crfsuite)
        time(preset, 2, (), peers)
        time(preset, 2, ("--batch", 1), [peer for peer in peers if peer[1].endswith("batch 1")])
        time(preset, 2, ("--precision", "float"), [peer for peer in peers if "int8" not in peer[1]])


def by_size(lab: Lab) -> None:
    news = lab.texts.news
    paragraph("### One sentence, and millions of tokens")
    paragraph(
        f"Running text to JSON Lines with confidences, on two threads. The news is Reuters-21578, with "
        f"{news.tokens:,} words between spaces, which the tokeniser splits further. The serial share is what "
        "one thread does outside the workers' own part: starting, loading, packing, reading and writing."
    )
    headings = ("the news, words/s", "peak MiB", "serial share, news", "serial share, columns")
    table("preset", "one sentence, start to exit", "peak MiB", *headings)
    for preset in lab.presets:
        one, many = lab.tag(preset, lab.texts.one["text"], 2), lab.tag(preset, news, 2, seconds=2)
        command = (lab.bench.tagline, "tag", lab.model(preset), "--threads", 1, "-o", os.devnull)
        serial = [
            share(serial_share_of_tagging(lab.bench.folder, *command, *text.arguments))
            if text is not news or preset == DEFAULT
            else ""
            for text in (news, lab.text_for(preset))
        ]
        row(f"`{preset}`", milliseconds(one), memory(one), rate(news.tokens, many), memory(many), *serial)


def by_format(lab: Lab) -> None:
    paragraph("### Input formats")
    paragraph(f"`{DEFAULT}` on the same text in each format, to that format's default output.")
    table("`--from`", "one sentence", "tokens/s, one thread", "two threads", "peak MiB")
    for name in FORMATS:
        text = lab.texts.unseen[name]
        options = ("--to", "columns") if name == "conllu" else ()  # an entity has no field of its own there
        one = lab.tag(DEFAULT, lab.texts.one[name], 1, *options)
        alone, both = (lab.tag(DEFAULT, text, threads, *options, seconds=0.8) for threads in (1, 2))
        row(f"`{name}`", milliseconds(one), rate(text.tokens, alone), rate(text.tokens, both), memory(both))


def by_instruction_set(lab: Lab) -> None:
    """Portable C is left out in bytes, which it does not use unless it is made to."""
    paragraph("### Instruction sets")
    paragraph("Tagging on two threads with `TAGLINE_KERNELS` set, in tokens a second. `paper` has less text.")
    names = lab.instruction_sets
    has_both = names[0].startswith("avx512")
    table(
        "preset",
        "precision",
        *(f"`{n}`" for n in names),
        *["`avx2` against the best"] * has_both,
        text_columns=2,
    )
    for preset in lab.presets:
        text = lab.texts.short_lines if lab.is_slow(preset) else lab.text_for(preset)
        for precision in ("int8", "float"):
            runs = {
                name: lab.tag(preset, text, 2, "--precision", precision, seconds=0.5, kernels=name)
                for name in names
                if (name, precision) != ("portable", "int8")
            }
            ratios = [f"{runs[names[0]].seconds / runs['avx2'].seconds:.2f}x"] if has_both else []
            row(
                f"`{preset}`",
                precision,
                *(rate(text.tokens, runs[n]) if n in runs else "" for n in names),
                *ratios,
            )
    if not has_both:
        paragraph("This processor has no AVX-512, so AVX2 could not be compared with it.")
