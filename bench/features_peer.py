#!/usr/bin/env python3
"""tagline's network for numbers, in PyTorch: times its training and tagging, and prints JSON.

    features_peer.py DATA.npz SETTINGS_JSON THREADS

The settings are those of `tagline info --json`. All sequences have one length, so nothing is padded.
"""

import json
import math
import sys
import time
from statistics import median
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

STEPS_BETWEEN_AVERAGES = 8
TAGGING_BATCHES = (8, 32, 128)  # the fastest counts
REPEATS = 3


class Tagger(nn.Module):  # type: ignore[misc]
    """Standardise, project, highway layers, BiLSTMs, CRF.  x: [steps, sequences, features]"""

    def __init__(self, x: Tensor, tags: int, settings: dict[str, Any]) -> None:
        super().__init__()
        width, hidden = settings["feature-embedding"], settings["word-hidden"]
        self.mean, self.scale = x.mean((0, 1)), 1 / x.std((0, 1))
        self.projection = nn.Linear(x.shape[-1], width)
        self.highway = nn.ModuleList(nn.Linear(width, 2 * width) for _ in range(settings["highway-layers"]))
        inputs = [width] + [2 * hidden] * (settings["word-layers"] - 1)
        self.layers = nn.ModuleList(nn.LSTM(size, hidden, bidirectional=True) for size in inputs)
        self.emissions = nn.Linear(2 * hidden, tags)
        self.input_dropout, self.dropout = (
            nn.Dropout(settings["input-dropout"]),
            nn.Dropout(settings["dropout"]),
        )
        self.transitions = nn.Parameter(torch.zeros(tags, tags))
        self.first, self.last = nn.Parameter(torch.zeros(tags)), nn.Parameter(torch.zeros(tags))

    def forward(self, x: Tensor) -> Tensor:
        x = self.input_dropout(self.projection((x - self.mean).mul_(self.scale)))
        for layer in self.highway:
            gate, change = layer(x).chunk(2, -1)
            x = self.input_dropout(torch.lerp(x, functional.relu(change), gate.sigmoid()))
        for number, lstm in enumerate(self.layers):
            x = self.dropout(lstm(x)[0] + x if number else lstm(x)[0])
        return self.emissions(x)

    def loss(self, x: Tensor, y: Tensor) -> Tensor:
        """-log P(y), for each sequence on average."""
        scores = self(x)
        gold = scores.gather(2, y[..., None]).sum() + self.transitions[y[:-1], y[1:]].sum()
        gold = gold + self.first[y[0]].sum() + self.last[y[-1]].sum()
        first, *others = scores.unbind()
        alpha = self.first + first
        for step in others:
            alpha = (alpha[:, :, None] + self.transitions).logsumexp(1) + step
        return ((alpha + self.last).logsumexp(1).sum() - gold) / y.shape[1]

    def viterbi(self, x: Tensor) -> Tensor:
        first, *others = self(x).unbind()
        best, pointers = self.first + first, []
        for step in others:
            best, pointer = (best[:, :, None] + self.transitions).max(1)
            best += step
            pointers.append(pointer)
        path = [(best + self.last).argmax(1, keepdim=True)]
        for pointer in reversed(pointers):
            path.append(pointer.gather(1, path[-1]))
        return torch.stack(path[::-1])[..., 0]


def train(x: Tensor, y: Tensor, settings: dict[str, Any]) -> tuple[Tagger, float]:
    """The model, and the median of the epochs' steps a second.  x: [sequences, steps, features]"""
    model = Tagger(x, int(y.max()) + 1, settings)
    weights = list(model.parameters())
    average = [weight.detach().clone() for weight in weights]
    betas, warmup = (settings["momentum"], 0.99), settings["warmup"]
    optimiser = torch.optim.AdamW(weights, betas=betas, weight_decay=settings["weight-decay"], fused=True)
    updates, done, rates = settings["epochs"] * math.ceil(len(x) / settings["batch"]), 0, []
    for _ in range(settings["epochs"]):
        started = time.perf_counter()
        for batch in torch.randperm(len(x)).split(settings["batch"]):
            progress, done = done / updates, done + 1
            falling = (1 + math.cos(math.pi * (progress - warmup) / (1 - warmup))) / 2
            optimiser.param_groups[0]["lr"] = settings["rate"] * min(progress / warmup, falling)
            optimiser.zero_grad()
            model.loss(x[batch].transpose(0, 1), y[batch].T).backward()
            nn.utils.clip_grad_norm_(weights, settings["clip"], foreach=True)
            optimiser.step()
            if done % STEPS_BETWEEN_AVERAGES == 0 or done == updates:
                span = updates * settings["average"]
                share = math.expm1(-STEPS_BETWEEN_AVERAGES / span) / math.expm1(-done / span)
                for kept, weight in zip(average, weights, strict=True):
                    kept.lerp_(weight.detach(), min(share, 1))
        rates.append(y.numel() / (time.perf_counter() - started))
    for kept, weight in zip(average, weights, strict=True):
        weight.data = kept
    return model.eval(), median(rates)


def tag(model: Tagger, x: Tensor, batch: int) -> tuple[float, Tensor]:
    """The median of the steps a second, and the tags."""
    rates = []
    for _ in range(1 + REPEATS):
        started = time.perf_counter()
        with torch.inference_mode():
            tags = torch.cat([model.viterbi(part.transpose(0, 1)).T for part in x.split(batch)])
        rates.append(tags.numel() / (time.perf_counter() - started))
    return median(rates[1:]), tags


def main(path: str, settings_json: str, threads: str) -> None:
    torch.set_num_threads(int(threads))
    torch.set_flush_denormal(True)
    torch.manual_seed(1)
    settings = json.loads(settings_json)
    copied = {"crf": "on", "lm-weight": 0, "adversary": 0, "optimiser": "adamw", "schedule": "cosine"}
    if any(settings.get(name, value) != value for name, value in copied.items()):
        sys.exit(f"this peer is the same network only under {copied}")
    data = {name: torch.from_numpy(array) for name, array in np.load(path).items()}
    model, training = train(data["x"], data["y"], settings)
    tagging, tags = max(
        (tag(model, data["test_x"], batch) for batch in TAGGING_BATCHES), key=lambda run: run[0]
    )
    accuracy = 100 * float((tags == data["test_y"]).float().mean())
    weights = sum(weight.numel() for weight in model.parameters())
    print(json.dumps({"training": training, "tagging": tagging, "accuracy": accuracy, "weights": weights}))


if __name__ == "__main__":
    main(*sys.argv[1:])
