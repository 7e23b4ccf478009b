"""Training, beside CRFsuite and PyTorch."""

from measure import paragraph, row, table

from timing.lab import DEFAULT, Lab, memory, share
from timing.machine import training_work


def peer_cells(lab: Lab, preset: str) -> tuple[str, str]:
    ours = lab.training(preset)
    if preset == DEFAULT:
        seconds = lab.crfsuite["train_s"]
        return f"{seconds:.1f} s (CRFsuite)", f"**{ours.process.seconds / seconds:.2f}x** the time"
    if preset == "paper":
        peer = lab.torch("train", ours.text, batch=10, seconds=10)["pytorch"]
        return f"{peer:,.0f} tokens/s (PyTorch)", f"**{ours.rate / peer:.2f}x**"
    return "", ""


def report(lab: Lab) -> None:
    paragraph("### Training")
    paragraph(
        "CoNLL-2003 with GloVe, on two threads. Seconds are the whole process's. The serial share is the "
        "work during which the other thread is idle or at a barrier, with loading and saving. Products in "
        "16-bit integers can pass the float peak."
    )
    headings = ("tokens/s", "peer", "ratio", "of the float peak", "serial share", "peak MiB")
    table("preset", "epochs x tokens", "seconds", *headings)
    for preset in lab.presets:
        ours = lab.training(preset)
        work = training_work(lab.bench.report("info", ours.model), ours.text)
        row(
            f"`{preset}`",
            f"{ours.epochs} x {ours.text.tokens:,}",
            f"{ours.process.seconds:.1f}",
            f"{ours.rate:,.0f}",
            *peer_cells(lab, preset),
            f"{work / ours.text.tokens * ours.rate / (2 * lab.peaks['float']):.0%}" if work else "",
            share(ours.serial_share),
            memory(ours.process),
        )
