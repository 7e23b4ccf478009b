"""The network again, in PyTorch: a sentence at a time, in doubles, with a log-space CRF and no dropout.

It follows the documents and shares no method with the C: no packing, caching or hand-written backward.
"""

import re
import unicodedata
from itertools import groupby

import torch
from torch.nn.functional import cross_entropy

UNKNOWN, EDGE, RESERVED_ROWS = 0, 1, 2
FORBIDDEN = -1e9
CONTEXT_PRIOR = 0.1
MOST_DEVIATIONS = 10
SHAPE_LETTERS = {"Lu": "X", "Lt": "X", "Ll": "x", "Nd": "d", "So": "s"}
SHAPE_LETTERS |= dict.fromkeys(("Lo", "Lm", "Mn", "Mc"), "a")


def spell(word):
    return re.sub("[\u2018\u2019]", "'", word)


def fold(word):
    return unicodedata.normalize("NFC", spell(word).casefold())


def affixes(word):
    folded = fold(word)
    shape = "".join(
        key for key, _ in groupby(SHAPE_LETTERS.get(unicodedata.category(c), c) for c in spell(word))
    )
    prefixes = ["<" + folded[:n] for n in (1, 2, 3) if n <= len(folded)]
    suffixes = [">" + folded[-n:] for n in (1, 2, 3, 4) if n <= len(folded)]
    return [*prefixes, *suffixes, "=" + shape]


def to_iobes(tags):
    ends = [not following.startswith("I-") for following in [*tags[1:], "O"]]
    return [
        {"B": "S", "I": "E", "O": "O"}[t[0]] + t[1:] if end else t for t, end in zip(tags, ends, strict=True)
    ]


def to_iob2(tags):
    return [re.sub("^S-", "B-", re.sub("^E-", "I-", tag)) for tag in tags]


def may_follow(before, after, is_causal):
    """In IOBES, of which a causal model has only B, I and O. The edge of the sentence behaves as O."""
    if is_causal:
        return after[0] in "OB" or (after[0] == "I" and before[0] in "BI" and before[1:] == after[1:])
    if before[0] in "BI":
        return after[0] in "IE" and before[1:] == after[1:]
    return after[0] in "OBS"


class TorchModel:
    def __init__(self, file):
        self.settings = file.about["settings"]
        self.weights = {
            name: torch.tensor(array, dtype=torch.float64, requires_grad=True)
            for name, array in file.weights().items()
        }
        self.rows = {
            table: {string: RESERVED_ROWS + i for i, string in enumerate(file.strings(table))}
            for table in ("chars", "words", "affixes", "targets", "symbols")
        }
        vectors = torch.tensor(file.tensors["vectors.values"] * file.tensors["vectors.scales"]).double()
        self.vectors = dict(zip(file.strings("vectors"), vectors, strict=True))

        self.has_spans = file.about["scheme"] != "plain"
        self.tags = file.strings("labels")
        if self.has_spans:
            self.tags = ["O"] + [f"{role}-{label}" for label in self.tags for role in "BIES"]
        states = [*self.tags, "O"]
        self.is_causal = self.settings["causal"] == "on"
        self.allowed = torch.tensor(
            [[not self.has_spans or may_follow(a, b, self.is_causal) for b in states] for a in states]
        )

        self.statistics = file.tensors.get("numbers.statistics")
        self.directions = 1 if self.is_causal else 2
        self.ties = []  # (an LSTM's parameter, the part of a stored tensor that it copies)
        self.has_readers = self.settings["char-hidden"] != "0"
        self.readers = self.lstm("readers") if self.has_readers else None
        self.layers = [self.lstm(f"lstm.{i}") for i in range(int(self.settings["word-layers"]))]

    def lstm(self, layer):
        inputs, gates = self.weights[f"{layer}.projection.weight"].shape
        sides = [("forward", ""), ("backward", "_reverse")][: self.directions]
        module = torch.nn.LSTM(inputs, gates // 4 // len(sides), bidirectional=len(sides) == 2).double()
        for half, (direction, suffix) in enumerate(sides):
            stored = {
                "weight_ih": self.weights[f"{layer}.projection.weight"].chunk(len(sides), dim=1)[half].T,
                "bias_ih": self.weights[f"{layer}.projection.bias"][0].chunk(len(sides))[half],
                "weight_hh": self.weights[f"{layer}.{direction}.weight"].T,
            }
            getattr(module, f"bias_hh_l0{suffix}").data.zero_()
            for name, part in stored.items():
                parameter = getattr(module, f"{name}_l0{suffix}")
                parameter.data.copy_(part.detach())
                self.ties.append((parameter, part))
        return module

    def linear(self, name, x):
        return x @ self.weights[f"{name}.weight"] + self.weights.get(f"{name}.bias", 0)

    def highway(self, stack, x):
        for layer in range(int(self.settings["highway-layers"])):
            gate, transform = self.linear(f"{stack}.highway.{layer}", x).chunk(2, dim=1)
            x = gate.sigmoid() * transform.relu() + (1 - gate.sigmoid()) * x
        return x

    def embed(self, table, keys):
        return self.weights[f"{table}.embedding"][[self.rows[table].get(key, UNKNOWN) for key in keys]]

    def read(self, words):
        """f and b, each [words, units]."""
        rows, boundaries = [EDGE], [0]
        for word in words:
            rows += [self.rows["chars"].get(char, UNKNOWN) for char in spell(word)] + [EDGE]
            boundaries.append(len(rows) - 1)
        states = self.readers(self.weights["chars.embedding"][rows])[0].chunk(self.directions, 1)
        return [own[at] for own, at in zip(states, (boundaries[1:], boundaries[:-1]), strict=False)]

    def read_sentence(self, words):
        runs = [words] if self.settings["char-scope"] == "sentence" else [[word] for word in words]
        return [torch.cat(states) for states in zip(*map(self.read, runs), strict=True)]

    def word_vector(self, word):
        trained = self.embed("words", [fold(word)])[0]
        fixed = self.vectors.get(spell(word), self.vectors.get(fold(word)))
        if fixed is None:
            return trained
        return fixed + trained if fold(word) in self.rows["words"] else fixed

    def standardised(self, steps):
        mean, inverse = torch.tensor(self.statistics).double()
        numbers = torch.tensor([step.numbers for step in steps], dtype=torch.float64)
        return ((numbers - mean) * inverse).clamp(-MOST_DEVIATIONS, MOST_DEVIATIONS)

    def features(self, steps):
        total = self.linear("numbers", self.standardised(steps)) if "numbers.weight" in self.weights else 0
        if "symbols.embedding" in self.weights:
            total = total + torch.stack([self.embed("symbols", step.symbols).sum(0) for step in steps])
        return self.highway("features", total)

    def levels(self, words):
        """What the first word LSTM reads, and then each one's states."""
        parts = []
        if "words.embedding" in self.weights:
            parts.append(torch.stack([self.word_vector(word) for word in words]))
        if self.settings["affix-embedding"] != "0":
            parts.append(torch.stack([self.embed("affixes", affixes(word)).sum(0) for word in words]))
        if self.has_readers:
            parts.append(self.highway("tagging", torch.cat(self.read_sentence(words), dim=1)))
        if self.settings["feature-embedding"] != "0":
            parts.append(self.features(words))
        levels = [torch.cat(parts, dim=1)]
        for number, layer in enumerate(self.layers):
            levels.append(layer(levels[-1])[0] + (levels[-1] if number else 0))
        return levels

    def context(self, words, states):
        """As attention: each token attends to the other tokens of its word."""
        width = int(self.settings["context"])
        value, gate, weight = self.linear("context.gates", states).split([width, width, 1], dim=1)
        keys = list(enumerate(map(fold, words)))
        attention = torch.tensor([[i != j and a == b for j, b in keys] for i, a in keys]) * weight.sigmoid().T
        mean = attention @ value.tanh() / (attention.sum(1, keepdim=True) + CONTEXT_PRIOR)
        return self.linear("context.projection", gate.sigmoid() * mean)

    def emissions(self, document):
        """[tokens, tags] for each sentence of words."""
        states = torch.cat([self.levels(words)[-1] for words in document])
        scores = self.linear("emissions", states)
        if self.settings["context"] != "0":
            scores = scores + self.context([word for words in document for word in words], states)
        return scores.split([len(words) for words in document])

    def transitions(self):
        scores = self.weights.get("crf.transitions", torch.zeros(self.allowed.shape, dtype=torch.float64))
        return scores.masked_fill(~self.allowed, FORBIDDEN)

    def log_z(self, emissions, sharpness=1):
        transitions = self.transitions() * sharpness
        alpha = transitions[-1, :-1] + emissions[0] * sharpness
        for scores in emissions[1:]:
            alpha = (alpha[:, None] + transitions[:-1, :-1]).logsumexp(0) + scores * sharpness
        return (alpha + transitions[:-1, -1]).logsumexp(0)

    def ids(self, tags):
        return [
            self.tags.index(tag)
            for tag in (to_iobes(tags) if self.has_spans and not self.is_causal else tags)
        ]

    def tagging_loss(self, emissions, tags):
        gold = self.ids(tags)
        if self.settings["crf"] == "off":
            return cross_entropy(emissions, torch.tensor(gold), reduction="sum")
        if self.is_causal:
            return -self.filtered(emissions)[range(len(gold)), gold].log().sum()
        score = emissions[range(len(gold)), gold].sum() + self.transitions()[[-1, *gold], [*gold, -1]].sum()
        return self.log_z(emissions) - score

    def predict(self, names, states):
        return [self.linear(name, self.highway(name, own)) for name, own in zip(names, states, strict=False)]

    def language_loss(self, words):
        """Summed over the predictions of all directions."""
        loss = torch.zeros(())
        of_words = self.levels(words)[1].chunk(self.directions, 1) if self.layers else None
        if "forward_lm.weight" in self.weights:
            rows = [self.rows["targets"].get(fold(word), UNKNOWN) for word in words]
            reads_sentences = self.has_readers and self.settings["char-scope"] == "sentence"
            logits = self.predict(
                ["forward_lm", "backward_lm"], self.read_sentence(words) if reads_sentences else of_words
            )
            for own, right in zip(logits, ([*rows[1:], EDGE], [EDGE, *rows[:-1]]), strict=False):
                loss = loss + cross_entropy(own, torch.tensor(right), reduction="sum")
        if "next_numbers.weight" in self.weights:
            numbers = self.standardised(words)
            ahead, *behind = self.predict(["next_numbers", "previous_numbers"], of_words)
            for error in [ahead[:-1] - numbers[1:], *(own[1:] - numbers[:-1] for own in behind)]:
                loss = loss + error.square().mean(1).sum()
        return loss

    def losses(self, documents):
        """For one batch of documents of (word, tag) sentences."""
        texts = [[[word for word, _ in sentence] for sentence in document] for document in documents]
        sentences = [words for text in texts for words in text]
        tagging = sum(
            self.tagging_loss(emissions, [tag for _, tag in sentence])
            for document, text in zip(documents, texts, strict=True)
            for sentence, emissions in zip(document, self.emissions(text), strict=True)
        ) / len(sentences)
        language = sum(map(self.language_loss, sentences)) / sum(map(len, sentences))
        if "loss.balance" in self.weights:
            s1, s2 = self.weights["loss.balance"][0]
            joint = torch.exp(-s1) * tagging + s1 + torch.exp(-s2) * language + s2
        else:
            joint = tagging + float(self.settings["lm-weight"]) * language
        return {"tagging": tagging, "language": language, "joint": joint}

    def gradients(self, loss):
        """By the names and in the layout of the file."""
        loss.backward()
        torch.autograd.backward([part for _, part in self.ties], [tied.grad for tied, _ in self.ties])
        return {name: weight.grad.numpy() for name, weight in self.weights.items()}

    def filtered(self, emissions):
        """P(tag | the steps so far), [tokens, tags]."""
        transitions = self.transitions()
        alphas = [transitions[-1, :-1] + emissions[0]]
        for scores in emissions[1:]:
            alphas.append((alphas[-1][:, None] + transitions[:-1, :-1]).logsumexp(0) + scores)
        return torch.stack(alphas).softmax(1)

    def causal_tags(self, emissions):
        """In IOB2, each the likeliest that may follow the one before."""
        tags = ["O"]
        for row in self.filtered(emissions).tolist():
            chances = dict(zip(self.tags, row, strict=True))
            allowed = [n for n in chances if not (self.has_spans and n[0] == "I" and n[1:] != tags[-1][1:])]
            tags.append(max(allowed, key=chances.get))
        return tags[1:]

    def best_tags(self, emissions):
        if self.is_causal:
            return self.causal_tags(emissions)
        transitions = self.transitions()
        best, pointers = transitions[-1, :-1] + emissions[0], []
        for scores in emissions[1:]:
            best, before = (best[:, None] + transitions[:-1, :-1]).max(0)
            best = best + scores
            pointers.append(before)
        path = [int((best + transitions[:-1, -1]).argmax())]
        for before in reversed(pointers):
            path.insert(0, int(before[path[0]]))
        tags = [self.tags[i] for i in path]
        return to_iob2(tags) if self.has_spans else tags

    def span_probability(self, emissions, start, tags, sharpness):
        """The share of Z that is left when the tokens from `start` must be the span `tags`."""
        pinned = emissions.clone()
        for token, tag in enumerate(self.ids(tags), start):
            pinned[token] = FORBIDDEN
            pinned[token, tag] = emissions[token, tag]
        return float((self.log_z(pinned, sharpness) - self.log_z(emissions, sharpness)).exp())
