"""Seeded documents in a made-up language. A document is a list of sentences, each a list of (word, tag)."""

import json
import random

SYLLABLES = ["ka", "lo", "mi", "ré", "sü", "ta", "ño", "vi", "да", "ße", "한", "ệ"]
CUES = {"PER": "mr", "LOC": "in", "ORG": "at"}


def new_word(rng):
    return "".join(rng.choices(SYLLABLES, k=rng.randint(1, 4)))


def lexicon(seed, size):
    rng = random.Random(seed)
    return list(dict.fromkeys(new_word(rng) for _ in range(size)))


COMMON = [*lexicon(1, 40), "1984", "e-mail", "3.5%", "☃"]
NAMES = [word.capitalize() for word in lexicon(2, 30)]


def new_sentence(rng, names):
    """A name has a cue for its label only half of the time, so that the rest of its document matters."""
    sentence = []
    for _ in range(rng.randint(1, 7)):
        if rng.random() < 0.3:
            words, label = rng.choice(names)
            sentence += [(CUES[label], "O")] * rng.randint(0, 1)
            sentence += [(word, f"{'I' if i else 'B'}-{label}") for i, word in enumerate(words)]
        else:
            word = new_word(rng) if rng.random() < 0.15 else rng.choice(COMMON)
            sentence.append((word.upper() if rng.random() < 0.1 else word, "O"))
    return sentence


def new_documents(seed, count):
    rng = random.Random(seed)
    documents = []
    for _ in range(count):
        names = [(rng.sample(NAMES, rng.randint(1, 3)), rng.choice(list(CUES))) for _ in range(3)]
        documents.append([new_sentence(rng, names) for _ in range(rng.randint(1, 5))])
    return documents


def words_of(sentence):
    return [word for word, _ in sentence]


def as_columns(documents):
    return "".join(
        "-DOCSTART- O\n\n" + "".join("".join(f"{w} {tag}\n" for w, tag in s) + "\n" for s in document)
        for document in documents
    )


def as_records(documents):
    """Unlabelled JSON lines, a sentence each."""
    return "".join(
        json.dumps({"document": number, "tokens": words_of(sentence)}) + "\n"
        for number, document in enumerate(documents)
        for sentence in document
    )


def as_vectors(words, width):
    rng = random.Random(3)
    return "".join(f"{word} {' '.join(f'{rng.gauss(0, 0.5):.4f}' for _ in range(width))}\n" for word in words)


class Step(str):
    """A word, which may be empty, with its cells of a table."""

    @property
    def numbers(self):
        return [value for value in self.cells.values() if isinstance(value, float)]

    @property
    def symbols(self):
        return [f"{name}={value}" for name, value in self.cells.items() if isinstance(value, str)]


def new_recordings(seed, lengths, columns=("a", "b"), with_words=False):
    """Sequences of (Step, tag), in which a phase lasts a while, and shows through noise."""
    rng = random.Random(seed)
    sequences = [[] for _ in lengths]
    for sequence, length in zip(sequences, lengths, strict=True):
        phase = rng.randrange(3)
        for _ in range(length):
            phase = (phase + (rng.random() < 0.2)) % 3
            cells = {
                "a": round(rng.gauss(phase, 0.4) * 64) / 64,
                "b": round(rng.gauss(1000 - 50 * phase, 80) * 8) / 8,
                "still": 7.0,
                "kind": rng.choice(["xxy", "yyz", "zzx"][phase]),
            }
            step = Step(rng.choice(COMMON) if with_words else "")
            step.cells = {name: cells[name] for name in columns}
            sequence.append((step, ["reach", "cut", "tie"][phase]))
    return sequences


def as_csv(sequences):
    first = sequences[0][0][0]
    rows = [["sequence", *["word"] * bool(first), *first.cells, "label"]]
    for number, sequence in enumerate(sequences):
        rows += [[number, *[step] * bool(first), *step.cells.values(), tag] for step, tag in sequence]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)
