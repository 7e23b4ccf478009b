"""What training makes of its data, under default settings."""

import json

from training import TINY


def test_the_only_example_of_a_label_is_never_held_out(tagline, tmp_path):
    own = [f"word{n} TAG{n}\n\n" for n in range(100)]
    (tmp_path / "train.txt").write_text("".join(own) + "the DET\n\n" * 100)
    tagline("train", "train.txt", "-o", "model", *TINY, "--epochs", 1)
    info = json.loads(tagline("info", "model", "--json").stdout)
    assert (info["training"]["sentences"], info["dev"]["sentences"]) == (190, 10)


def test_tags_with_their_mark_at_the_end_are_refused(tagline, tmp_path):
    (tmp_path / "train.txt").write_text("we O\nall O\nsaw O\nAda PER-B\nLi PER-I\n")
    done = tagline("train", "train.txt", "-o", "model", check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("train.txt:4: the tag 'PER-B'")


def test_a_last_line_end_does_not_change_where_headings_are_found(tagline, tmp_path):
    sentences = ["BIG NEWS TODAY", "Prices rose again in the town ."]
    rows = "".join("".join(f"{word} X\n" for word in sentence.split()) + "\n" for sentence in sentences)
    (tmp_path / "train.txt").write_text(rows * 100)
    tagline("train", "train.txt", "-o", "model", *TINY, "--epochs", 1)
    for end in ("", "\n", "\r\n"):
        record = json.dumps({"text": " ".join(sentences * 10) + end})
        done = tagline("tag", "model", "--from", "jsonl", "--to", "columns", stdin=record)
        assert done.stdout.count("TODAY\tX\n\n") == 10


def test_a_small_corpus_of_short_sentences_gets_small_batches(tagline, tmp_path):
    (tmp_path / "a.txt").write_text(("word A\nother B\n" * 10 + "\n") * 400, encoding="utf-8")
    tagline("train", "a.txt", "-o", "m", "--dev", "none", "--epochs", 1, *TINY)
    assert json.loads(tagline("info", "m", "--json").stdout)["settings"]["batch"] == 3
