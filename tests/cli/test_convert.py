"""Tag schemes, and `convert` between them and between formats."""

import random

import pytest
from reading import json_lines, read, records, refusal, run_on

LETTERS = {"iob2": "BIIB", "iobes": "BIES", "bilou": "BILU", "bmes": "BMES"}
WORDS = ["a", "Zoë", "東京", "🚣", "#", "#x", '"', ",", "1", "2", "12 000", "\\", "_", "O", "e\u0301"]


def tags_of(length, spans, scheme):
    tags = ["O"] * length
    for start, end, label in spans:
        if scheme == "iob1":
            first = "B" if start and tags[start - 1][2:] == label else "I"
            letters = first + "I" * (end - start - 1)
        else:
            begin, inside, last, single = LETTERS[scheme]
            letters = single if end == start + 1 else begin + inside * (end - start - 2) + last
        tags[start:end] = [f"{letter}-{label}" for letter in letters]
    return tags


def random_sentence(rng):
    words, spans = rng.choices(WORDS, k=rng.randint(1, 9)), []
    at = rng.randint(0, 2)
    while at < len(words):
        end = min(at + rng.randint(1, 4), len(words))
        spans.append((at, end, rng.choice(["PER", "loc", "B-X", "地名"])))
        at = end + rng.randint(0, 2)
    return words, spans


def random_documents(seed):
    rng = random.Random(seed)
    return [[random_sentence(rng) for _ in range(rng.randint(1, 3))] for _ in range(30)]


def as_columns(documents, scheme):
    lines = []
    for document in documents:
        lines += ["-DOCSTART-\tO", ""]
        for words, spans in document:
            lines += [*map("\t".join, zip(words, tags_of(len(words), spans, scheme), strict=True)), ""]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("first", ["iob1", *LETTERS])
def test_any_chain_of_formats_and_schemes_keeps_words_spans_and_documents(tagline, first, seed):
    documents, rng = random_documents(seed), random.Random(f"{first}{seed}")
    content, form = as_columns(documents, first), "columns"
    for to in [*rng.sample(["columns", "conllu", "jsonl"], 3), "columns"]:
        scheme = rng.choice(list(LETTERS))
        done = tagline("convert", "--from", form, "--to", to, "--scheme", scheme, stdin=content)
        assert "stray" not in done.stderr
        content, form = done.stdout, to
    assert content == as_columns(documents, scheme)


@pytest.mark.parametrize("seed", range(3))
def test_spans_of_characters_survive_any_tokenising(tagline, seed):
    rng, items = random.Random(seed), []
    for _ in range(100):
        text = "x" + "".join(rng.choices([*WORDS, " ", " ", ". ", "\n\n", "\u00a0"], k=20))
        edges = sorted(rng.sample(range(len(text) + 1), 6))
        pairs = [
            (s, e) for s, e in zip(edges[::2], edges[1::2], strict=True) if text[s:e] == text[s:e].strip()
        ]
        items.append({"text": text, "label": [[s, e, "X"] for s, e in pairs]})
    for item, record in zip(items, records(run_on(tagline, "a.jsonl", json_lines(*items))), strict=True):
        assert [[span["start"], span["end"], span["label"]] for span in record["spans"]] == item["label"]
        assert "".join(record["tokens"]) == "".join(item["text"].split())


def columns(tags):
    return "".join(f"w {tag}\n" if tag != "|" else "\n" for tag in tags.split())


@pytest.mark.parametrize(
    ("tags", "options", "expected"),
    [
        ("I-A I-A O I-A I-B", [], "B-A I-A O B-A B-B"),
        ("B M E S", [], "B I I B"),
        ("b i o b", [], "B I O B"),
        ("B_A I_A O", [], "B-A I-A O"),
        ("A A O O O O E-MAIL", [], "B-A I-A O O O O B-E-MAIL"),
        ("A A O", [], "A A O"),
        ("A A O", ["--tags", "spans"], "B-A I-A O"),
        ("I-A I-A O", ["--tags", "plain"], "I-A I-A O"),
        ("n v b m e s", [], "n v b m e s"),
        ("NN VB JJ DT IN S-COP", [], "NN VB JJ DT IN S-COP"),
    ],
)
def test_the_scheme_is_found_from_the_tags(tagline, tags, options, expected):
    assert records(run_on(tagline, "a.txt", columns(tags), *options))[0]["tags"] == expected.split()


@pytest.mark.parametrize(
    ("tags", "line"),
    [
        ("B-A I-A O A O", 4),
        ("B-A 0 0 0 0", 2),
        ("B-A E-A S-A S-A U-A", 5),
        ("B-A I-A B- O", 3),
        ("B I O O O O 0", 7),
    ],
)
def test_a_few_misfits_are_an_error(tagline, tags, line):
    assert f"a.txt:{line}: the tag" in refusal(tagline, "a.txt", columns(tags))


def test_repairs_of_tags_are_reported(tagline):
    done = run_on(tagline, "a.txt", columns("B-A O I-A O B-B | I-B B-A O I-B"))
    assert [record["tags"] for record in records(done)] == [
        ["B-A", "O", "B-A", "O", "B-B"],
        ["B-B", "B-A", "O", "B-B"],
    ]
    assert "a.txt:3: a stray tag" in done.stderr
    assert "(2 times, first on lines 3, 10)" in done.stderr
    assert "a.txt:7: a span's tags cross a sentence end" in done.stderr


def test_thousands_of_tags_are_read_and_more_are_a_wrong_column(tagline):
    assert len(read(tagline, "a.txt", "".join(f"w T{i}\n\n" for i in range(5000)))) == 5000
    assert "wrong column" in refusal(tagline, "a.txt", "".join(f"w T{i}\n" for i in range(20000)))
    assert "wrong column" in refusal(tagline, "a.txt", "".join(f"w B-{i}\n" for i in range(3000)))


def test_folds_divide_the_documents(tagline):
    documents = random_documents(0)

    def fold(*options):
        return tagline("convert", "--fold", *options, stdin=as_columns(documents, "iob2")).stdout

    for k in range(4):
        others = [document for i, document in enumerate(documents) if i % 4 != k]
        assert fold(f"{k + 1}/4") == as_columns(documents[k::4], "iob2")
        assert fold(f"{k + 1}/4", "--other-folds") == as_columns(others, "iob2")
    assert "cannot fill 2 folds" in refusal(tagline, "a.txt", "a O\n", "--fold", "1/2")


@pytest.mark.parametrize(
    "options",
    [
        ["--fold", "0/3"],
        ["--fold", "4/3"],
        ["--fold", "2"],
        ["--other-folds"],
        ["--to", "redacted"],
        ["--from", "text"],
        ["-o", "b.jsonl.gz"],
        ["-o", "b.zip", "--to", "jsonl"],
    ],
)
def test_faults_of_usage(tagline, options):
    assert tagline("convert", "missing.txt", *options, check=False).returncode == 2


def test_the_outputs_name_chooses_its_format_and_the_input_is_spared(tagline, tmp_path):
    (tmp_path / "a.txt").write_text("a I-X\n", encoding="utf-8")
    for name in ("b.jsonl", "b.json"):
        tagline("convert", "a.txt", "-o", name)
        assert '"tags": ["B-X"]' in (tmp_path / name).read_text(encoding="utf-8")
    assert tagline("convert", "a.txt", "-o", "./a.txt", check=False).returncode == 1
    assert (tmp_path / "a.txt").read_text(encoding="utf-8") == "a I-X\n"


def test_newdoc_starts_a_document_in_columns_too(tagline):
    sentence = "# text = Ada left\n1\tAda\tB-PER\n2\tleft\tO\n\n"
    done = run_on(tagline, "a.iob2", f"# newdoc id = a\n{sentence * 2}# newdoc id = b\n{sentence}")
    assert [record["document"] for record in records(done)] == [1, 1, 2]


def test_conllu_keeps_its_spacing(tagline):
    words = [("Hi", "INTJ", "SpaceAfter=No"), (",", "PUNCT", "_"), ("Ada", "PROPN", "_")]
    rows = [f"{i}\t{w}\t_\t{tag}\t_\t_\t_\t_\t_\t{misc}\n" for i, (w, tag, misc) in enumerate(words, 1)]
    treebank = "# text = Hi, Ada\n" + "".join(rows) + "\n"
    assert tagline("convert", "--from", "conllu", stdin=treebank).stdout == treebank
