#!/usr/bin/env python3
"""Times `--preset paper` beside the same network in PyTorch and ONNX Runtime, on two threads."""

import json

from measure import Bench, bench_from_arguments, row

PEER_BATCHES = (8, 32, 128)


def main(bench: Bench) -> None:
    train, test = bench.conll("train"), bench.conll("test")
    peer = bench.peer("torch_peer.py", "train", train, "--batch", 10)["pytorch"]
    settings = ("--preset", "paper", "--epochs", 1, "--vectors", bench.glove, "--dev", "none")
    model, training = bench.train("paper", train, *map(str, settings))
    ours = json.loads(model.with_suffix(".jsonl").read_text())["tokens_per_s"]
    row("training, batch 10", f"{ours:,.0f}", f"{peer:,.0f} (PyTorch)", f"{ours / peer:.2f}x")

    peers = [
        (rate, runtime, batch)
        for batch in PEER_BATCHES
        for runtime, rate in bench.peer("torch_peer.py", "tag", test, "--batch", batch).items()
    ]
    tokens = bench.report("eval", model, test)["tokens"]
    for precision in ("float", "int8"):
        rate, runtime, batch = max(p for p in peers if precision == "int8" or "int8" not in p[1])
        arguments = ("--from", "columns", "--threads", "2", "--precision", precision)
        ours = tokens / bench.tag(model, test, *arguments).seconds
        row(
            f"tagging, {precision}",
            f"{ours:,.0f}",
            f"{rate:,.0f} ({runtime}, batch {batch})",
            f"{ours / rate:.2f}x",
        )
    row("peak memory in training", f"{training.peak_mib:.0f} MiB")


if __name__ == "__main__":
    with bench_from_arguments(__doc__) as given:
        main(given)
