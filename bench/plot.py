#!/usr/bin/env python3
"""Draws docs/score-and-speed.svg from the table under that heading in docs/benchmarks.md."""

import math
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
HEADING = "## Score and speed"
WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 720, 400, 56, 700, 20, 350
OURS, PEERS, GRID = "#0b62a4", "#9a4a00", "#dddddd"


@dataclass
class Tagger:
    name: str
    score: float
    tokens_per_s: float


def read_taggers(manual: str) -> list[Tagger]:
    section = manual.partition(HEADING)[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (.+?) \| ([\d.]+) \| ([\d,]+) \|", section.replace("`", ""), re.MULTILINE)
    return [Tagger(name, float(score), float(speed.replace(",", ""))) for name, score, speed in rows]


def text(x: float, y: float, words: str, anchor: str, colour: str = "#333333") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'


def draw(taggers: list[Tagger]) -> str:
    decades = [math.log10(tagger.tokens_per_s) for tagger in taggers]
    slowest, fastest = math.floor(min(decades)), max(decades) + 0.2
    worst, best = math.floor(min(t.score for t in taggers)), math.ceil(max(t.score for t in taggers) + 0.3)

    def x_of(decade: float) -> float:
        return LEFT + (RIGHT - LEFT) * (decade - slowest) / (fastest - slowest)

    def y_of(score: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (score - worst) / (best - worst)

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for score in range(worst, best + 1):
        parts.append(f'<path d="M{LEFT} {y_of(score):.0f}H{RIGHT}" stroke="{GRID}"/>')
        parts.append(text(LEFT - 8, y_of(score) + 4, str(score), "end"))
    for decade in range(slowest, math.floor(fastest) + 1):
        parts.append(f'<path d="M{x_of(decade):.0f} {TOP}V{BOTTOM}" stroke="{GRID}"/>')
        parts.append(text(x_of(decade), BOTTOM + 18, f"{10**decade:,}", "middle"))
    parts.append(text((LEFT + RIGHT) / 2, HEIGHT - 10, "tokens a second on one thread", "middle"))
    parts.append(
        f'<g transform="rotate(-90)">{text(-(TOP + BOTTOM) / 2, 18, "CoNLL-2003 test F1", "middle")}</g>'
    )
    for tagger, place in zip(taggers, decades, strict=True):
        x, y, colour = x_of(place), y_of(tagger.score), OURS if "tagline" in tagger.name else PEERS
        side, anchor = (-10, "end") if x > (LEFT + RIGHT) / 2 else (10, "start")
        parts.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="5" fill="{colour}"/>')
        parts.append(text(x + side, y + 4, tagger.name, anchor, colour))
    size = f'width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, *parts, "</svg>\n"])


if __name__ == "__main__":
    picture = draw(read_taggers((DOCS / "benchmarks.md").read_text(encoding="utf-8")))
    (DOCS / "score-and-speed.svg").write_text(picture, encoding="utf-8")
