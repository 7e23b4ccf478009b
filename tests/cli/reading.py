"""Shared by the tests of the labelled formats, which see what was read through `convert`."""

import json


def records(done):
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def run_on(tagline, name, content, *options, check=True):
    (tagline.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tagline("convert", name, "--to", "jsonl", *options, check=check)


def shown(done):
    """Each record as "word/TAG|word/TAG"."""
    return ["|".join(map("/".join, zip(r["tokens"], r["tags"], strict=True))) for r in records(done)]


def read(tagline, name, content, *options):
    return shown(run_on(tagline, name, content, *options))


def refusal(tagline, name, content, *options):
    done = run_on(tagline, name, content, *options, check=False)
    assert done.returncode == 1
    assert done.stdout == ""
    return done.stderr.splitlines()[-1]


def json_lines(*items):
    return "".join(json.dumps(item) + "\n" for item in items)
