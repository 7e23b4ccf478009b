"""Column, CSV and CoNLL-U files, as people save them."""

import bz2
import gzip
import lzma
import tarfile
import zipfile

import pytest
from reading import read, records, refusal, run_on, shown

CLEAN = "Mei\tB-PER\nChen\tI-PER\nrows\tO\n\nto\tO\nKöln\tB-LOC\n"
EXPECTED = ["Mei/B-PER|Chen/I-PER|rows/O", "to/O|Köln/B-LOC"]
ROWS = [(1, 1, "Mei", "B-PER"), (1, 2, "Chen", "I-PER"), (1, 3, "rows", "O"), (2, 1, "to", "O")]
ROWS.append((2, 2, "Köln", "B-LOC"))


def table(pattern, between=""):
    """Fills in {s}entence, {n}umber, {w}ord, {t}ag, row {i}ndex, and the sentence on its {f}irst row."""
    return "".join(
        (between if i == 3 else "") + pattern.format(s=s, n=n, w=w, t=t, i=i, f=s if n == 1 else "") + "\n"
        for i, (s, n, w, t) in enumerate(ROWS)
    )


SAME_COLUMNS = {
    "spaces": CLEAN.replace("\t", " "),
    "aligned with spaces": table("  {w:<10}{t}  ", "\n"),
    "aligned with tabs": CLEAN.replace("Mei\t", "Mei\t\t"),
    "one row typed with a space": CLEAN.replace("Chen\t", "Chen "),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "crlf doubled by a text stream": CLEAN.replace("\n", "\r\r\n"),
    "bare cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "byte-order marks of joined files": "\ufeff" + CLEAN.replace("\nto", "\n\ufeffto"),
    "spreadsheet padding": table("\t{w}\t{t}\t\t", "\t\t\t\t\n"),
    "many blank lines": "\n \n" + CLEAN.replace("\n\n", "\n\n\t\n\n") + "\n\n",
    "no-break space after a tag": CLEAN.replace("I-PER", "I-PER\u00a0"),
    "comments": "# id = 1\n#source=mail\n" + CLEAN.replace("\nto", "\n# the second\nto"),
    "comments as wide as rows": "# first\n" + table("{w} {t}", "\n# second\n"),
    "header": "WORDS\tNER_tags\n" + CLEAN,
    "header repeated": "token\ttag\n" + table("{w}\t{t}", "\ntoken\ttag\n"),
    "header in another order": "tag\tword\n" + table("{t}\t{w}", "\n"),
    "title": "Mail corpus, second pass\n\n" + CLEAN,
    "title above spaces": "Mail corpus, pass 2\n" + table("{w} {t}", "\n"),
    "header in French": "Mot\tÉtiquette\n" + CLEAN,
    "title and header": "Mail corpus\n\nToken Label\n" + table("{w} {t}", "\n"),
    "token numbers": table("{n}\t{w}\t{t}", "\n"),
    "token numbers between spaces": table("{n} {w} {t}", "\n"),
    "token numbers and no blank lines": table("{n}\t{w}\t{t}"),
    "sentence numbers": table("{s}\t{w}\t{t}"),
    "sentence and token numbers": table("{s}\t{n}\t{w}\t{t}", "\n"),
    "semicolons": table("{w};{t}", ";\n"),
    "all in quotes": table('"{w}" "{t}"', "\n"),
    "lower-case prefixes": CLEAN.replace("B-", "b-").replace("I-", "i-").replace("\tO", "\to"),
    "document marks without blank lines": "-DOCSTART-\n" + table("{w} {t}", "-DOCSTART- -X- O\n"),
}

SAME_CSV = {
    "commas": "sentence_id,words,labels\n" + table("{s},{w},{t}"),
    "sentence on its first row": "Sentence #;Word;Tag\n" + table("{f};{w};{t}"),
    "tabs": "SEQUENCE\tTOKEN\tLABEL\n" + table("{s}\t{w}\t{t}"),
    "all in quotes": '"sentence","word","tag"\r\n' + table('"{s}","{w}","{t}"\r'),
    "spaces after commas": "sentence, word, tag\n" + table("{s}, {w}, {t}"),
    "empty rows end sentences": "word,tag\n" + table("{w},{t}", ",\n"),
    "empty rows inside sentences": "sentence,word,tag\n" + table("{s},{w},{t}\n,,"),
    "index column": ",sentence,word,tag\n" + table("{i},{s},{w},{t}"),
    "unusual name for the sentence": "nr,word,tag\n" + table("{s},{w},{t}"),
    "title": "sep=;\nMail corpus;;\n;;\nsentence;word;tag\n" + table("{s};{w};{t}"),
    "title of two cells": "Exported,Monday\nsentence,word,tag\n" + table("{s},{w},{t}"),
    "no header": table("{w},{t}", "\n"),
    "notes over two lines": "sentence,word,tag,note\n" + table('{s},{w},{t},"see\nabove"'),
}


@pytest.mark.parametrize("kind", SAME_COLUMNS)
def test_column_files_give_the_same_sentences(tagline, kind):
    assert read(tagline, "a.txt", SAME_COLUMNS[kind]) == EXPECTED


@pytest.mark.parametrize("kind", SAME_CSV)
def test_csv_files_give_the_same_sentences(tagline, kind):
    assert read(tagline, "a.CSV", SAME_CSV[kind]) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "#köln LOC\nis O\n# O\n2 O\n", "#köln/B-LOC|is/O|#/O|2/O"),
        (
            "a.txt",
            "Ulm ENTITY\nand O\nso O\non O\nto O\nRom ENTITY\n",
            "Ulm/B-ENTITY|and/O|so/O|on/O|to/O|Rom/B-ENTITY",
        ),
        ("a.tsv", "1996\tCD\tB-NP\n", "1996/B-NP"),
        ("a.txt", "# SYM\nword NN\n's POS\n", "#/SYM|word/NN|'s/POS"),
        ("a.txt", "3 CD B-NP\nmen NNS I-NP\n", "3/B-NP|men/I-NP"),
        ("a.txt", "1 NUM\n2 NUM\n3 NUM\n", "1/NUM|2/NUM|3/NUM"),
        ("a.txt", "東 B-LOC\n\u3000 O\n", "東/B-LOC|\u3000/O"),
        ("a.tsv", 'San José\tB-LOC\n"\tO\n"Yes,"\tO\n', 'San José/B-LOC|"/O|"Yes,"/O'),
        ("a.tsv", '""""\tO\n","\tO\n"1,5"\tB-QTY\n', '"/O|,/O|1,5/B-QTY'),
        ("a.csv", 'word,tag\n"""",O\n",",O\nnull,O\n5",B-QTY\n', '"/O|,/O|null/O|5"/B-QTY'),
    ],
)
def test_tokens_that_look_like_something_else(tagline, name, content, expected):
    assert read(tagline, name, content) == [expected]


@pytest.mark.parametrize(
    ("name", "content", "parts"),
    [
        ("a.txt", "a O\nb\nc B-X\n", ["a.txt:2:", "tag"]),
        ("a.tsv", "#a\nb\tO\nc\tB-X\n", ["a.tsv:1:", "tag"]),
        ("a.txt", "a O\n1 500 O\nc B-X\n", ["a.txt:2:", "tabs"]),
        ("a.txt", "a Person\nb B-Person\nc O\n", ["a.txt:1:", "does not fit"]),
        ("a.txt", "a\nb\n", ["a.txt:1:", "no column of tags"]),
        ("a.txt", "", ["a.txt:", "no labelled tokens"]),
        ("a.txt", "a O\nb O\nKöln B-LOC\n".encode("cp1252"), ["a.txt:3:", "--encoding"]),
        ("a.txt", CLEAN.encode("utf-16"), ["a.txt:1:", "--encoding utf-16"]),
        ("a.txt", '{"text": "a", "spans": []}\n', ["--from jsonl"]),
        ("a.txt", "1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n", ["--from conllu"]),
        ("a.csv", "word,tag\na,O\nb,\n", ["a.csv:3:", "no tag"]),
        ("a.csv", "word,tag\na,O\n1,5,O\nb,O\n", ["a.csv:3:", "quotes"]),
        ("a.csv", 'word,tag\n",O\na,O\n",O\n', ["a.csv:2:", "quote"]),
        ("a.csv", 'word,tag\na,O\n",O\n', ["a.csv:3:", "never closed"]),
        ("a.csv", "sentence,pos,tag\n1,NN,O\n", ["a.csv:1:", "--word"]),
        ("a.csv", "text,label\nWe sail at dawn,plan\nIt rained all day,news\n", ["whole texts"]),
        ("a.csv", "Wort,Art\nHaus,NN\n", ["a.csv:1:", "--word"]),
        ("a.csv", "tokens,tags\n\"['a', 'b']\",\"['O', 'O']\"\n", ["a.csv:2:", "list"]),
        ("a.conllu", "1 Go go VERB _ _ 0 root _ _\n", ["a.conllu:1:", "ten fields"]),
        ("a.conllu", "1\tGo\t_\t_\t_\t_\t_\t_\t_\t_\n", ["upos", "--label"]),
        ("a.txt.gz", gzip.compress(CLEAN.encode() * 99)[:-30], ["a.txt.gz:", "cut short"]),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("a.") else "",
)
def test_faults_are_named_with_their_line(tagline, name, content, parts):
    message = refusal(tagline, name, content)
    assert all(part in message for part in parts), message


def test_columns_by_number_and_name(tagline):
    content = "Wort,Art,Name\nHaus,NN,O\nUlm,NE,B-LOC\n"
    assert read(tagline, "a.csv", content, "--word", "wort", "--label", "2") == ["Haus/NN|Ulm/NE"]
    assert read(tagline, "a.csv", content, "--word", "1", "--label", "Name") == ["Haus/O|Ulm/B-LOC"]
    assert "Wort, Art, Name" in refusal(tagline, "a.csv", content, "--word", "Wort", "--label", "Typ")
    assert "1 to 3" in refusal(tagline, "a.csv", content, "--word", "4")


def test_what_is_left_out_is_reported(tagline):
    done = run_on(tagline, "a.tsv", "Mail corpus\nword\tpos\ttag\na\tDT\tO\n \tSP\tO\nb\tNN\tB-X\n")
    assert shown(done) == ["a/O|b/B-X"]
    assert "unused column 2 (pos)" in done.stderr
    assert "a.tsv:1: a line above the rows is read as a title" in done.stderr
    assert "a.tsv:4: a token is empty" in done.stderr


def test_documents(tagline):
    def documents(name, content):
        return [record["document"] for record in records(run_on(tagline, name, content))]

    assert documents("a.txt", "a O\n\nb O\n\n-DOCSTART- O\n\nc O\n\nd O\n-DOCSTART-\ne O\n") == [
        1,
        2,
        3,
        3,
        4,
    ]
    assert documents("a.csv", "doc_id,sentence,word,tag\nx,1,a,O\nx,2,b,O\ny,2,c,O\n") == [1, 1, 2]


def test_skipping_leaves_out_the_sentence_of_a_bad_row(tagline):
    done = run_on(tagline, "a.txt", b"a O\n\nb O\n\xff O\nc O\n\nd B-X\ne\n\nf B-X\n", "--on-error", "skip")
    assert shown(done) == ["a/O", "f/B-X"]
    assert "a.txt:4:" in done.stderr
    assert "a.txt:8:" in done.stderr


TREEBANK = (
    "# newdoc id = 1\n# text = zum Tor\n1-2\tzum\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tzu\tzu\tADP\tA+B\t_\t3\tcase\t_\t_\n2\tdem\tder\tDET\tART\tCase=Dat|Gender=Neut\t3\tdet\t_\t_\n"
    "2.1\tgeht\t_\tVERB\t_\t_\t_\t_\t_\t_\n3\tTor\tTor\tNOUN\tNN\t_\t0\troot\t_\tname=B-LOC|SpaceAfter=No\n"
)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "zu/ADP|dem/DET|Tor/NOUN"),
        (["--word", "lemma", "--label", "5"], "zu/A+B|der/ART|Tor/NN"),
        (["--label", "upos,feats"], "zu/ADP+_|dem/DET+Case=Dat|Gender=Neut|Tor/NOUN+_"),
        (["--label", "misc:name"], "zu/O|dem/O|Tor/B-LOC"),
    ],
)
def test_conllu_fields(tagline, options, expected):
    assert read(tagline, "a.conllu", TREEBANK * 2, *options) == [expected] * 2


def test_joined_fields_go_back_to_their_places(tagline):
    (tagline.folder / "a.conllu").write_text(TREEBANK, encoding="utf-8")
    rows = [
        row.split("\t") for row in tagline("convert", "a.conllu", "--label", "xpos,feats").stdout.split("\n")
    ]
    assert [row[4:6] for row in rows[2:4]] == [["A+B", "_"], ["ART", "Case=Dat|Gender=Neut"]]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "cp1252", "gb18030"])
def test_other_encodings_over_many_chunks(tagline, encoding):
    content = ((CLEAN + "\n") * 4000).replace("\n", "\r\n").encode(encoding)
    assert read(tagline, "a.txt", content, "--encoding", encoding.replace("16-", "16")) == EXPECTED * 4000


def test_wrong_encodings(tagline):
    assert "a.txt:6:" in refusal(tagline, "a.txt", CLEAN, "--encoding", "ascii")
    assert run_on(tagline, "a.txt", CLEAN, "--encoding", "klingon", check=False).returncode == 2


@pytest.mark.parametrize(("suffix", "pack"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compression_is_looked_through(tagline, suffix, pack):
    assert read(tagline, f"a.csv.{suffix}", pack.compress(SAME_CSV["commas"].encode())) == EXPECTED


def test_archives(tagline, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data/", "")
        archive.writestr("data/übung.csv", SAME_CSV["commas"])
        archive.writestr("__MACOSX/data/._übung.csv", "\0")
    assert shown(tagline("convert", "a.zip", "--to", "jsonl")) == EXPECTED

    with zipfile.ZipFile(tmp_path / "a.zip", "a") as archive:
        archive.writestr("dev.txt", "x B-X\n")
    assert shown(tagline("convert", "a.zip:data/übung.csv", "--to", "jsonl")) == EXPECTED
    for path in ("a.zip", "a.zip:test.txt"):
        assert "data/übung.csv, dev.txt" in tagline("convert", path, check=False).stderr
    assert "overwritten" in tagline("check", "a.zip:dev.txt", "-o", "a.zip", check=False).stderr

    (tmp_path / "b:c.txt").write_text(CLEAN, encoding="utf-8")
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "b:c.txt", "./b.txt")
    for path in ("b:c.txt", "a.tar.gz", "a.tar.gz:b.txt"):
        assert shown(tagline("convert", path, "--to", "jsonl")) == EXPECTED


def test_a_huge_token_is_read_and_a_line_past_the_limit_is_refused(tagline):
    word = "x" * 10_000_000
    assert read(tagline, "a.txt", f"{word} B-X\nb O\n") == [f"{word}/B-X|b/O"]
    assert "a.txt:2: this line is longer than 64 MB" in refusal(tagline, "a.txt", "a O\n" + word * 7)


@pytest.mark.parametrize("kind", SAME_COLUMNS)
def test_tagging_finds_the_same_words(tagline, small_model, kind):
    (tagline.folder / "a.conll").write_bytes(SAME_COLUMNS[kind].encode())
    tagged = records(tagline("tag", small_model, "a.conll", "--to", "jsonl"))
    assert [record["tokens"] for record in tagged] == [["Mei", "Chen", "rows"], ["to", "Köln"]]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("B-PER\tAda\nO\tleft\nO\tus\n", ["--label", "1", "--word", "2"]),
        ("1\tAda\tB-PER\t-\tkim\n2\tleft\tO\t-\t-\n3\tus\tO\t-\t-\n", ["--label", "3"]),
    ],
)
def test_span_tags_in_another_column_are_pointed_out(tagline, content, options):
    assert f"give --label {options[1]}" in refusal(tagline, "a.iob2", content)
    assert read(tagline, "a.iob2", content, *options) == ["Ada/B-PER|left/O|us/O"]
