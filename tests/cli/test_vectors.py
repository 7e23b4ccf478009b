"""Every form of a vectors file gives the same model. tests/unit/test_vectors.c has the details."""

import bz2
import gzip
import lzma
import struct

import pytest
from safetensors.numpy import load_file

ROWS = {"ada": [0.5, -0.25, 0.125], "sings": [-1.0, 0.75, 2.0], "unseen": [0.25, 0.5, 1.0]}
GLOVE = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in ROWS.items()).encode()
WORD2VEC = b"3 3\n" + b"".join(word.encode() + b" " + struct.pack("<3f", *row) for word, row in ROWS.items())
FILES = {
    "v.txt.gz": gzip.compress(GLOVE),
    "v.vec.xz": lzma.compress(b"3 3\n" + GLOVE),
    "v.bin": WORD2VEC,
    "v.bin.bz2": bz2.compress(WORD2VEC),
}


def train(tagline, name, content, check=True):
    (tagline.folder / "a.txt").write_text("Ada B-PER\nsings O\n\n" * 4)
    (tagline.folder / name).write_bytes(content)
    settings = ["--epochs=1", "--threads=1", "--word-hidden=8", "--char-hidden=8"]
    return tagline("train", "a.txt", "--dev=none", "--vectors", name, "-o", "m", *settings, check=check)


def tensors(tagline, name, content):
    train(tagline, name, content)
    return {key: tensor.tobytes() for key, tensor in load_file(tagline.folder / "m").items()}


def test_the_format_does_not_change_the_model(tagline):
    expected = tensors(tagline, "v.txt", GLOVE)
    assert tensors(tagline, "other.txt", GLOVE.replace(b"0.75", b"0.25")) != expected
    for name, content in FILES.items():
        assert tensors(tagline, name, content) == expected, name


@pytest.mark.parametrize("name", FILES)
def test_a_download_that_was_cut_short_is_refused(tagline, tmp_path, name):
    done = train(tagline, name, FILES[name][:-12], check=False)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith(f"{name}:")
    assert not (tmp_path / "m").exists()
