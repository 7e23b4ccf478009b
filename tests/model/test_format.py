"""Old model files still open, and the manual describes new ones.

Run as a script, this writes the fixtures of the present format. They are the model fuzzer's seeds too.
"""

import json
import re
import tempfile
from pathlib import Path

import pytest
from conftest import ROOT, Tagline
from made_up import as_columns, as_csv, as_records, as_vectors, new_recordings
from model_file import STRING_TABLES, ModelFile

FIXTURES = ROOT / "tests" / "fixtures"
TEXT = ["Dr./O Zoë/B-PER Li/I-PER saw/O Oslo/B-LOC", "Oslo/B-LOC saw/O 李/B-PER ./O"]
DOCUMENT = [[tuple(token.split("/")) for token in sentence.split()] for sentence in TEXT]
RECORDING = new_recordings(3, [12], ["a", "kind"])
SETTINGS = (
    "--char-embedding 2 --char-hidden 3 --word-hidden 5 --batch 2 --epochs 20 --dev none --threads 1 "
    "--optimiser adamw --rate 0.05 --dropout 0 --input-dropout 0"
)
SHAPES = {
    "fast": "--preset fast --word-embedding 4 --affix-embedding 1 --context 7",
    "paper": "--preset paper --vectors vectors.txt --word-layers 2 --lm-weight learned",
    "features": "--from csv --features a,kind --feature-embedding 6 --causal --lm-weight 1 --batch 1",
}


def train(folder, shape):
    text = as_csv(RECORDING * 5) if shape == "features" else as_columns([DOCUMENT] * 5)
    (folder / "train.txt").write_text(text, encoding="utf-8")
    (folder / "vectors.txt").write_text(as_vectors(["oslo", "saw", "Lima"], 4), encoding="utf-8")
    Tagline(folder)("train", "train.txt", "-o", shape, *SETTINGS.split(), *SHAPES[shape].split())
    return folder / shape


@pytest.mark.parametrize("precision", ["int8", "float"])
@pytest.mark.parametrize("name", ["format-1-fast.tagline", "format-1-paper.tagline"])
def test_a_kept_model_still_gives_the_tags_that_it_learned(tagline, name, precision):
    done = tagline(
        "tag", FIXTURES / name, "--from", "jsonl", "--precision", precision, stdin=as_records([DOCUMENT])
    )
    records = map(json.loads, done.stdout.splitlines())
    assert [list(zip(record["tokens"], record["tags"], strict=True)) for record in records] == DOCUMENT


def test_a_kept_model_of_features_does_too(tagline):
    done = tagline(
        "tag",
        FIXTURES / "format-1-features.tagline",
        "--from",
        "csv",
        "--to",
        "jsonl",
        stdin=as_csv(RECORDING),
    )
    assert json.loads(done.stdout)["tags"] == [tag for _, tag in RECORDING[0]]


def sizes_of(file):
    """By the manual's names."""
    letters = {
        "C": "char-embedding",
        "A": "affix-embedding",
        "F": "feature-embedding",
        "R": "char-hidden",
        "H": "word-hidden",
        "K": "context",
    }
    sizes = {letter: int(file.about["settings"][name]) for letter, name in letters.items()}
    sizes |= {
        table: len(file.strings(table)) + 2 for table in ("chars", "words", "affixes", "targets", "symbols")
    }
    sizes["vectors"] = len(file.strings("vectors"))
    sizes |= {"V": 4 if sizes["vectors"] else 0, "L": sizes["R"], "numbers": 1}
    labels = len(file.strings("labels"))
    if sizes["F"]:
        return sizes | {"W": 0, "D": 1, "states": sizes["H"], "tags": labels}
    return sizes | {"W": 4, "D": 2, "states": 2 * sizes["H"], "tags": 1 + 4 * labels}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_manual_has_every_tensor_with_its_shape(tmp_path, shape):
    manual = (ROOT / "docs" / "model-file.md").read_text(encoding="utf-8")
    rows = re.findall(
        r"^\| `(.+?)` \| `(.+?)` \| `(.+?)` \|", manual.partition("## Tensors")[2], re.MULTILINE
    )
    documented = {name: f"({height}, {width})" for name, height, width in rows}
    file = ModelFile(train(tmp_path, shape))
    assert all(f"`{key}`" in manual for key in [*file.metadata, *file.about])

    sizes = sizes_of(file)
    tables = {f"{table}.{part}" for table in STRING_TABLES for part in ("bytes", "ends", "slots")}
    assert tables < file.tensors.keys()
    for name in file.tensors.keys() - tables:
        sizes["inputs"] = eval("W + A + D*R + F" if name.startswith("lstm.0") else "D*H", sizes)
        general = re.sub("forward|backward", "SIDE", re.sub(r"\d+", "N", name.replace("next", "WHICH")))
        assert file.tensors[name].shape == eval(documented[general], sizes), name


if __name__ == "__main__":  # PYTHONPATH=tests python tests/model/test_format.py
    with tempfile.TemporaryDirectory() as scratch:
        for model in (train(Path(scratch), shape) for shape in SHAPES):
            version = ModelFile(model).metadata["format_version"]
            (FIXTURES / f"format-{version}-{model.name}.tagline").write_bytes(model.read_bytes())
