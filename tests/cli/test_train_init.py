"""--init goes on from a model, with new words and new labels."""

import json

import pytest
from training import PEOPLE, TINY, corpus

FIRMS = {"ORG": ["Acme", "Norvik"]}
DOCUMENT = "-DOCSTART- O\n\n"
QUICK = ["--dev=none", "--epochs=8", "--batch=8", "--rate=0.03", "--threads=1"]


@pytest.fixture
def train(tagline, tmp_path):
    def train_on(text, *arguments, name="a.txt", **more):
        (tmp_path / name).write_text(text)
        return tagline("train", name, *QUICK, *arguments, **more)

    return train_on


def in_parts(mark):
    return "".join(mark + corpus(size) for size in range(1, 15))


def tags(tagline, model, sentence):
    return " ".join(json.loads(tagline("tag", model, stdin=sentence).stdout)["tags"])


@pytest.mark.parametrize("documents", ["", DOCUMENT], ids=["sentences", "documents"])
def test_the_old_skill_stays_and_a_new_label_is_learned(tagline, train, documents):
    train(in_parts(documents), *TINY, "-o", "old")
    some = {"PER": ["Ada", "Li"], "LOC": ["Paris", "Lima"]}
    train(corpus(60, some | FIRMS), "--init=old", "-o", "new")
    assert tags(tagline, "new", "Omar met Oslo .") == "B-PER O B-LOC O"  # which only the old data had
    assert tags(tagline, "new", "Acme left Norvik .") == "B-ORG O B-ORG O"


def test_the_first_weights_are_the_old_model_s(tagline, train):
    train(in_parts(DOCUMENT), *TINY, "-o", "old")
    train(corpus(20, FIRMS), "--init=old", "--rate=1e-9", "--epochs=1", "-o", "new")
    assert tags(tagline, "new", "Omar met Oslo . Oslo left Li .") == "B-PER O B-LOC O B-LOC O B-PER O"


def test_the_old_scheme_stays(tagline, train):
    train(corpus(100), *TINY, "-o", "old")
    train(corpus(100, PEOPLE | FIRMS, prefix="S-"), "--init=old", "-o", "new")
    assert tags(tagline, "new", "Acme met Oslo .") == "B-ORG O B-LOC O"


def test_spans_and_plain_tags_are_not_mixed(train):
    spans, plain = corpus(20), "Ada NOUN\nmet VERB\n\n" * 20
    train(spans, *TINY, "-o", "spans")
    train(plain, *TINY, "-o", "plain")
    assert "new data has plain tags" in train(plain, "--init=spans", "-o", "new", check=False).stderr
    assert "new data marks spans" in train(spans, "--init=plain", "-o", "new", check=False).stderr
    train(spans, "--init=plain", "--tags=plain", "-o", "new")


def test_the_old_conllu_field_stays(tagline, train):
    treebank = "1\tAda\t_\tPROPN\tNNP\t_\t_\t_\t_\t_\n2\tmet\t_\tVERB\tVBD\t_\t_\t_\t_\t_\n\n" * 20
    train(treebank, *TINY, "--label=xpos", "-o", "old", name="a.conllu")
    train(treebank, "--init=old", "-o", "new", name="a.conllu")
    assert tags(tagline, "new", "Ada met") == "NNP VBD"


def test_another_shape_is_refused_by_name(train):
    train(corpus(20), *TINY, "-o", "old")
    done = train(corpus(20), "--init=old", "--word-hidden=9", "-o", "new", check=False)
    assert done.returncode == 1
    assert "leave out --word-hidden" in done.stderr
