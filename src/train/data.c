#include "train/data.h"

#include <xxhash.h>

#include "text/blocks.h"

enum {
    HELD_OUT_OF = 10,
    MOST_PARTS = 16, /* of a sequence, that each give up their last stretch */
};

/* Adds sentences first .. end of a document, if there are any. */
static void add_part(Split *split, const Document *document, size_t first, size_t end) {
    if (first == end)
        return;
    Document part = document_part(document, first, end);
    split->documents[split->size.documents++] = part;
    split->size.sentences += part.sentence_count;
    for (size_t i = 0; i < part.sentence_count; i++)
        split->size.tokens += part.sentences[i].token_count;
}

static Status cut_into_blocks(Corpus *corpus, Split *split) {
    *split = (Split){.size = {.sentences = corpus->sentence_count, .tokens = corpus->token_count}};
    return corpus_blocks(corpus, &split->documents, &split->size.documents);
}

/* Adds `change` to left[label] for each label in the part, and tells whether some of each is still left. */
static bool count_labels(const Corpus *corpus, Document part, ptrdiff_t change, ptrdiff_t *left) {
    bool is_plain = corpus->scheme == SCHEME_PLAIN, has_each = true;
    for (const Sentence *s = part.sentences; s < part.sentences + part.sentence_count; s++)
        for (size_t i = 0; i < (is_plain ? s->token_count : s->span_count); i++) {
            int32_t id =
                string_table_find(&corpus->labels.strings, is_plain ? s->tokens[i].tag : s->spans[i].label);
            has_each &= (left[id] += change) > 0;
        }
    return has_each;
}

/* A part that has the last of a label stays in training, or that label could not be learned. */
static bool take_out(const Corpus *corpus, Document part, ptrdiff_t *left) {
    if (count_labels(corpus, part, -1, left))
        return true;
    count_labels(corpus, part, 1, left);
    return false;
}

/* Sequences with features */

/* Steps start .. end as a document of their own. No span crosses either. It is empty without memory. */
static Document stretch_of(const Document *block, size_t start, size_t end, Arena *arena) {
    const Sentence *whole = block->sentences;
    Sentence *stretch = ARENA_ARRAY(arena, Sentence, 1);
    size_t first = 0, count = 0;
    for (size_t i = 0; i < whole->span_count; i++) {
        first += whole->spans[i].start < start;
        count += whole->spans[i].start >= start && whole->spans[i].start < end;
    }
    Span *spans = ARENA_ARRAY(arena, Span, count);
    if (!stretch || !spans || start == end)
        return (Document){};
    for (size_t i = 0; i < count; i++) {
        Span span = whole->spans[first + i];
        spans[i] = (Span){span.start - start, span.end - start, span.label};
    }
    *stretch = (Sentence){whole->tokens + start, end - start, .spans = spans, .span_count = count};
    return (Document){.sentences = stretch, .sentence_count = 1, .path = block->path};
}

/* The place after `tenths` tenths of a part, moved back out of any span. */
static size_t cut_at(const Sentence *sentence, size_t parts, size_t tenths) {
    size_t at = sentence->token_count * tenths / (parts * HELD_OUT_OF);
    for (size_t i = 0; i < sentence->span_count; i++)
        if (sentence->spans[i].start < at && at < sentence->spans[i].end)
            return sentence->spans[i].start;
    return at;
}

static Document last_stretch(const Document *block, size_t part, size_t parts, Arena *arena) {
    size_t end = (part + 1) * HELD_OUT_OF;
    return stretch_of(block, cut_at(block->sentences, parts, end - 1), cut_at(block->sentences, parts, end),
                      arena);
}

/* Counts the labels that have a count, and clears those. */
static size_t take_distinct(const Corpus *corpus, ptrdiff_t *counts) {
    size_t distinct = 0;
    for (int32_t id = 0; id < string_table_count(&corpus->labels.strings); id++) {
        distinct += counts[id] > 0;
        counts[id] = 0;
    }
    return distinct;
}

/* The end of a recording may be all one phase, which would say little of an epoch. So it is cut into as many
 * parts as it takes for their ends to show most of its labels. */
static size_t choose_parts(Corpus *corpus, const Document *block, ptrdiff_t *counts) {
    count_labels(corpus, *block, 1, counts);
    size_t all = take_distinct(corpus, counts), parts = 1;
    for (; parts < MOST_PARTS && block->sentences->token_count / parts >= 20 * HELD_OUT_OF; parts *= 2) {
        for (size_t part = 0; part < parts; part++)
            count_labels(corpus, last_stretch(block, part, parts, &corpus->arena), 1, counts);
        if (4 * take_distinct(corpus, counts) >= 3 * all)
            break;
    }
    return parts;
}

static void add_stretch(Split *split, Document stretch) {
    add_part(split, &stretch, 0, stretch.sentence_count);
}

/* counts: [labels] zeros, as scratch */
static void split_sequence(TrainingData *data, const Document *block, ptrdiff_t *left, ptrdiff_t *counts) {
    Corpus *corpus = &data->corpus;
    const Sentence *whole = block->sentences;
    size_t start = 0, parts = choose_parts(corpus, block, counts);
    for (size_t part = 0; part < parts; part++) {
        Document held = last_stretch(block, part, parts, &corpus->arena);
        if (!held.sentence_count || !take_out(corpus, held, left))
            continue;
        size_t cut = (size_t)(held.sentences->tokens - whole->tokens);
        add_stretch(&data->training, stretch_of(block, start, cut, &corpus->arena));
        add_stretch(&data->dev, held);
        start = cut + held.sentences->token_count;
    }
    add_stretch(&data->training, stretch_of(block, start, whole->token_count, &corpus->arena));
}

static bool is_lone_sequence(const Document *block) {
    const Sentence *first = block->sentences;
    return block->sentence_count == 1 && first->tokens->features && first->token_count >= 2 * HELD_OUT_OF;
}

Status data_split(TrainingData *data, bool hold_out) {
    TRY(cut_into_blocks(&data->corpus, &data->training));
    if (!hold_out)
        return TAGLINE_OK;
    Split all = data->training;
    size_t count = all.size.documents;
    size_t room = count < HELD_OUT_OF ? count * (MOST_PARTS + 1) : count;
    size_t labels = (size_t)string_table_count(&data->corpus.labels.strings);
    data->training = (Split){.documents = ARENA_ARRAY(&data->corpus.arena, Document, room)};
    data->dev = (Split){.documents = ARENA_ARRAY(&data->corpus.arena, Document, room)};
    ptrdiff_t *left = ARENA_ZEROS(&data->corpus.arena, ptrdiff_t, 2 * labels);
    TRY(arena_status(&data->corpus.arena));
    for (size_t i = 0; i < count; i++)
        count_labels(&data->corpus, all.documents[i], 1, left);
    /* One of every ten blocks, at a varying place, so that a file that repeats in tens is still sampled
     * fairly. From too few blocks, the last tenth of each. The seed has no say, so that runs compare. */
    for (size_t i = 0; i < count; i++) {
        if (count < HELD_OUT_OF && is_lone_sequence(&all.documents[i])) {
            split_sequence(data, &all.documents[i], left, left + labels);
            continue;
        }
        size_t sentences = all.documents[i].sentence_count, kept = sentences - sentences / HELD_OUT_OF;
        if (count >= HELD_OUT_OF)
            kept = random_at(0, i / HELD_OUT_OF) % HELD_OUT_OF == i % HELD_OUT_OF ? 0 : sentences;
        if (kept < sentences &&
            !take_out(&data->corpus, document_part(&all.documents[i], kept, sentences), left))
            kept = sentences;
        add_part(&data->training, &all.documents[i], 0, kept);
        add_part(&data->dev, &all.documents[i], kept, sentences);
    }
    return arena_status(&data->corpus.arena);
}

Status data_use_dev_corpus(TrainingData *data) {
    return cut_into_blocks(&data->dev_corpus, &data->dev);
}

static uint64_t mix_in(uint64_t hash, Slice bytes) {
    return XXH3_64bits_withSeed(bytes.data, bytes.size, hash);
}

static uint64_t mix_in_token(uint64_t hash, const Token *token, const FeatureSet *set) {
    hash = mix_in(mix_in(hash, token->word), token->tag);
    const Features *features = token->features;
    if (features && set->number_count)
        hash =
            mix_in(hash, (Slice){(const char *)features->numbers, (size_t)set->number_count * sizeof(float)});
    for (size_t i = 0; features && i < features->symbol_count; i++)
        hash = mix_in(hash, features->symbols[i]);
    return hash;
}

uint64_t split_fingerprint(const Split *split, const FeatureSet *features) {
    uint64_t hash = 0;
    for (size_t d = 0; d < split->size.documents; d++) {
        const Document *document = &split->documents[d];
        hash = random_at(hash, document->sentence_count);
        for (const Sentence *s = document->sentences; s < document->sentences + document->sentence_count;
             s++) {
            hash = random_at(hash, s->token_count);
            for (size_t t = 0; t < s->token_count; t++)
                hash = mix_in_token(hash, &s->tokens[t], features);
            for (size_t i = 0; i < s->span_count; i++)
                hash =
                    mix_in(random_at(random_at(hash, s->spans[i].start), s->spans[i].end), s->spans[i].label);
        }
    }
    return hash;
}

void data_free(TrainingData *data) {
    corpus_free(&data->corpus);
    corpus_free(&data->dev_corpus);
}
