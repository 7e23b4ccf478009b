"""What a model file does not hold of its training text, as docs/model-file.md promises."""

import random
from collections import Counter

import pytest
from made_up import COMMON, as_columns, as_vectors, new_documents
from model_file import STRING_TABLES, ModelFile
from torch_model import affixes, fold

# Each is seen once, and would teach the tokeniser a rule if it were seen more often.
SECRETS = ["Xqzjwy", "pgbfh.", "cq'jx", "hunter2-pw", "4929-1187", "ѪѬѮ", "龘靐齉"]
DEV_WORD = "onlyindev"
DOCUMENTS = [*new_documents(seed=7, count=40), [[(word, "B-PER") for word in SECRETS] + [(COMMON[0], "O")]]]
WORDS = [word for document in DOCUMENTS for sentence in document for word, _ in sentence]
WITH_VECTORS = COMMON[::2]
SETTINGS = ["--epochs", 1, "--char-hidden", 4, "--word-hidden", 4, "--threads", 1]


@pytest.fixture(params=["fast", "paper"])
def train(request, tagline, tmp_path):
    """Every file is given by its whole path."""
    folder = tmp_path / "confidential"
    folder.mkdir()
    (folder / "payroll.dev").write_text(as_columns([[[(DEV_WORD, "B-PER")]]] * 9), encoding="utf-8")
    (folder / "payroll.vec").write_text(as_vectors(WITH_VECTORS, 3), encoding="utf-8")

    def train(documents):
        (folder / "payroll.txt").write_text(as_columns(documents), encoding="utf-8")
        files = {"--dev": "dev", "--vectors": "vec", "--log": "log", "-o": "tagline"}
        options = [part for flag, suffix in files.items() for part in (flag, folder / f"payroll.{suffix}")]
        tagline("train", folder / "payroll.txt", "--preset", request.param, *SETTINGS, *options)
        return folder / "payroll.tagline"

    return train


def test_no_entry_comes_from_a_single_occurrence(train):
    file = ModelFile(train(DOCUMENTS))
    folded = Counter(map(fold, WORDS))
    counts = {
        "chars": Counter("".join(WORDS)),
        "affixes": Counter(affix for word in WORDS for affix in affixes(word)),
        "targets": folded,
        "words": folded + Counter(map(fold, WITH_VECTORS)),
    }
    assert file.strings("chars")
    assert file.strings("words")
    assert file.strings("affixes") or file.strings("targets")
    for table, count in counts.items():
        assert 1 in count.values()
        assert [entry for entry in file.strings(table) if count[entry] < 2] == [], table


def test_no_secret_dev_word_or_path_is_in_the_bytes(train, tmp_path):
    content = train(DOCUMENTS).read_bytes()
    for text in [*SECRETS, "pgbfh", "hunter", "龘", DEV_WORD, "confidential", "payroll", tmp_path.name]:
        assert text.encode() not in content, text
        assert fold(text).encode() not in content, text
    assert fold(max(COMMON, key=len)).encode() in content, "the same search does find a frequent word"


def test_the_order_of_a_table_tells_nothing_of_the_text(train):
    file = ModelFile(train(DOCUMENTS))
    for table in set(STRING_TABLES) - {"vectors"}:
        assert file.byte_strings(table) == sorted(file.byte_strings(table)), table
    assert file.strings("vectors") == WITH_VECTORS

    # The hash slots too are the same for any order of the same words.
    rng = random.Random(1)
    shuffled = [
        [[(w, "B-PER" if t != "O" else t) for w, t in rng.sample(s, len(s))] for s in d] for d in DOCUMENTS
    ]
    other = ModelFile(train(shuffled[::-1]))
    for name in (f"{table}.slots" for table in ("chars", "words", "affixes", "targets")):
        assert file.tensors[name].tolist() == other.tensors[name].tolist(), name
