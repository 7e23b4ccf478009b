#!/usr/bin/env python3
"""From image frames, through a pretrained ResNet-18, to a tagged timeline.

Nothing here has been validated on surgical data. It shows how the parts fit, and is not for clinical use.

    pip install . timm
    python examples/video_timeline.py out                  # draws its own clips
    python examples/video_timeline.py out --train clips/a clips/b --dev clips/c --test clips/d

A clip is a folder of images with a labels.csv, which has the header `frame,label` and then a row for each
image, in time order. The model and the page of timelines are left in `out`.
"""

import argparse
import csv
import random
from collections.abc import Iterator
from pathlib import Path

import timm
import torch
from PIL import Image, ImageDraw

import tagline

BACKBONE = "timm/resnet18.a1_in1k"
BATCH = 32
DRAWN_SIZE = 96


def draw_frame(phase: str, progress: float, chance: random.Random) -> Image.Image:
    """A gripper and a ball. Reaching and leaving look alike, and only their order tells them apart."""
    image = Image.new("RGB", (DRAWN_SIZE, DRAWN_SIZE), (chance.randint(130, 170), 70, 70))
    pen = ImageDraw.Draw(image)
    depth = {"reach": progress, "grasp": 1, "lift": 1 - progress, "lower": progress, "leave": 1 - progress}
    x, tip = 48 + chance.randint(-3, 3), 20 + 55 * depth[phase]
    ball = tip if phase in ("lift", "lower") else 75
    gap = {"reach": 22, "grasp": 22 - 12 * progress, "leave": 22}.get(phase, 10)
    pen.ellipse((x - 9, ball - 9, x + 9, ball + 9), "gold")
    pen.line((x, 0, x, tip - 18), "silver", 7)
    pen.line((x - gap, tip, x, tip - 18, x + gap, tip), "silver", 4)
    for _ in range(3):  # blots, which sometimes hide the action
        left, top, size = chance.randint(0, 80), chance.randint(0, 80), chance.randint(5, 25)
        pen.ellipse((left, top, left + size, top + size), (chance.randint(90, 200), 50, 50))
    return image


def draw_clip(folder: Path, seed: int) -> Path:
    chance = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    rows: list[tuple[str, str]] = []
    for phase in ("reach", "grasp", "lift", "lower", "leave"):
        length = chance.randint(6, 16)
        for step in range(length):
            rows.append((f"{len(rows):04}.png", phase))
            draw_frame(phase, step / length, chance).save(folder / rows[-1][0])
    with (folder / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("frame", "label"), *rows])
    return folder


def labelled_vectors(clips: list[Path], size: int) -> Iterator[tuple[torch.Tensor, list[str]]]:
    """For each clip, the backbone's pooled output, [frames, 512], and the frames' labels."""
    backbone = timm.create_model(f"hf_hub:{BACKBONE}", pretrained=True, num_classes=0).eval()
    config = timm.data.resolve_model_data_config(backbone)
    prepare = timm.data.create_transform(**config | {"input_size": (3, size, size), "crop_mode": "squash"})
    for clip in clips:
        with (clip / "labels.csv").open(newline="", encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        vectors = []
        for first in range(0, len(rows), BATCH):
            images = [Image.open(clip / row["frame"]).convert("RGB") for row in rows[first : first + BATCH]]
            with torch.no_grad():
                vectors.append(backbone(torch.stack([prepare(image) for image in images])))
        yield torch.cat(vectors), [row["label"] for row in rows]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path, help="the folder for the results")
    for split in ("train", "dev", "test"):
        parser.add_argument(f"--{split}", type=Path, nargs="+", default=[], metavar="CLIP")
    parser.add_argument("--size", type=int, default=224, help="the pixels a side that frames are scaled to")
    parser.add_argument("--causal", action="store_true", help="look only backwards, as live use must")
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    if not (given.train or given.dev or given.test):
        clips = [draw_clip(given.out / f"clip{seed}", seed) for seed in range(10)]
        given.train, given.dev, given.test, given.size = clips[:7], clips[7:8], clips[8:], DRAWN_SIZE
    if not (given.train and given.test):
        parser.error("give both --train and --test, or no clips at all")
    return given


def main(given: argparse.Namespace) -> None:
    torch.set_num_threads(given.threads or torch.get_num_threads())
    given.out.mkdir(parents=True, exist_ok=True)
    model = tagline.train(
        labelled_vectors(given.train, given.size),
        dev=labelled_vectors(given.dev, given.size) if given.dev else "none",
        tags="plain",
        causal=given.causal,
        threads=given.threads,
    )
    model.save(given.out / "phases.tagline")

    test = list(labelled_vectors(given.test, given.size))
    for clip, (vectors, _) in zip(given.test, test, strict=True):
        print(clip)
        for segment in model.tag(vectors).segments:
            print(f"  frames {segment.start}-{segment.end - 1}: {segment.label}")
    page = given.out / "timeline.html"
    scores = model.evaluate(test, html=page)
    print(f"accuracy {scores.accuracy:.1f}%, edit score {scores.edit:.1f}; the timelines are in {page}")
    print("Nothing here has been validated on surgical data.")


if __name__ == "__main__":
    main(arguments())
