"""Rewrites the generated parts of docs/command-line.md and docs/tagline.1 from the command's --help."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"

# "-o, --output FILE", then its help, which may start on the next line and go on over several.
OPTION = re.compile(r"^ {2,6}(-.+?)(?: {2,}|\n {8,})(.*(?:\n {8,}.*)*)", re.MULTILINE)
GENERATED = re.compile(
    r"(?P<start>^.*generated: (?P<name>\w+).*\n)(?:.*\n)*?(?=.*end of generated)", re.MULTILINE
)


@dataclass
class Manual:
    commands: dict[str, str]  # usage: summary
    options: dict[tuple[str, str], list[str]]  # (flag, help): commands
    settings: dict[str, str]  # flag: help

    def users(self, commands: list[str]) -> str:
        return "all" if len(commands) == len(self.commands) else ", ".join(commands)


def options_in(text: str) -> list[tuple[str, str]]:
    return [(flag, " ".join(meaning.split())) for flag, meaning in OPTION.findall(text)]


def read_manual(binary: Path) -> Manual:
    def help_of(*command: str) -> str:
        return subprocess.check_output([binary.resolve(), *command, "--help"], text=True)

    manual = Manual({}, {}, {})
    for name, summary in re.findall(r"^  (\w+) {2,}(.*)", help_of(), re.MULTILINE):
        page, _, settings = help_of(name).partition("\nSettings")
        manual.commands[page.removeprefix("Usage: tagline ").partition(" [OPTION")[0]] = summary
        for option in options_in(page):
            manual.options.setdefault(option, []).append(name)
        manual.settings.update(options_in(settings))
    return manual


def markdown_parts(manual: Manual) -> dict[str, str]:
    def table(heading: list[str], rows: Iterable[tuple[str, ...]]) -> str:
        lines = [heading, ["---"] * len(heading), *([f"`{code}`", *rest] for code, *rest in rows)]
        return "".join(
            "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines
        )

    options = [
        (flag, manual.users(commands), meaning) for (flag, meaning), commands in manual.options.items()
    ]
    return {
        "commands": table(["command", "job"], manual.commands.items()),
        "options": table(["option", "commands", "meaning (default)"], options),
        "settings": table(["setting", "meaning"], manual.settings.items()),
    }


def roff_parts(manual: Manual) -> dict[str, str]:
    def escaped(text: str) -> str:
        return text.replace("\\", r"\e").replace("-", r"\-")

    def items(rows: Iterable[tuple[str, str]]) -> str:
        return "".join(f".TP\n.B {escaped(term)}\n\\&{escaped(meaning)}\n" for term, meaning in rows)

    options = [
        (flag, f"{meaning} [{manual.users(commands)}]")
        for (flag, meaning), commands in manual.options.items()
    ]
    return {
        "commands": items(manual.commands.items()),
        "options": items(options),
        "settings": items(manual.settings.items()),
    }


def fill(text: str, parts: dict[str, str]) -> str:
    return GENERATED.sub(lambda found: found["start"] + parts[found["name"]], text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the tagline command")
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a page is stale")
    arguments = parser.parse_args()
    manual = read_manual(arguments.binary)
    for name, parts in {"command-line.md": markdown_parts(manual), "tagline.1": roff_parts(manual)}.items():
        old = (DOCS / name).read_text(encoding="utf-8")
        if not arguments.check:
            (DOCS / name).write_text(fill(old, parts), encoding="utf-8")
        elif fill(old, parts) != old:
            sys.exit(f"docs/{name}: it differs from --help; run ./dev docs")


if __name__ == "__main__":
    main()
