"""The processor's peak, and the arithmetic that a network asks of it."""

import platform
import re
from pathlib import Path
from typing import Any

from measure import paragraph

from timing.lab import Lab
from timing.texts import Text


def report(lab: Lab) -> None:
    named = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    paragraph(
        f"The processor is {named[1] if named else platform.machine()}. From registers, one core reaches "
        f"{2 * lab.peaks['float'] / 1e9:.0f} GFLOP/s in floats and {2 * lab.peaks['int8'] / 1e9:.0f} "
        "GOP/s in bytes. A share of the peak counts only the multiply-adds of the LSTMs, highways and "
        "language models."
    )


def tagging_work(info: dict[str, Any], text: Text) -> float:
    """Multiply-adds. A word that is read on its own is read once, however often it occurs."""
    settings = info["settings"]
    reader, units = settings["char-hidden"], settings["word-hidden"]
    by_word = settings["char-scope"] == "word"
    words, characters = (text.words, text.word_characters) if by_word else (text.tokens, text.characters)
    inputs = (
        (50 if info["vectors"] else settings["word-embedding"]) + settings["affix-embedding"] + 2 * reader
    )
    per_word = settings["highway-layers"] * 8 * reader**2 + inputs * 8 * units
    per_token = (3 * settings["word-layers"] - 2) * 8 * units**2
    return float((characters + words) * 8 * reader**2 + words * per_word + text.tokens * per_token)


def training_work(info: dict[str, Any], text: Text) -> float | None:
    """Multiply-adds in an epoch; a backward is twice its forward. Unknown if a batch's words share work."""
    settings = info["settings"]
    if settings["char-scope"] == "word":
        return None
    reader = settings["char-hidden"]
    projections = (text.characters + text.tokens) * settings["char-embedding"] * 8 * reader
    language_model = settings["highway-layers"] * 2 * reader**2 + reader * info["targets"]
    language_models = 2 * text.tokens * language_model if info["targets"] else 0
    return float(3 * (tagging_work(info, text) + projections + language_models))
