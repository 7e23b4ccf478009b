#include "train/batches.h"

#include <stdlib.h>

enum {
    MOST_UNIT_BATCHES =
        3, /* a longer document is learned in pieces, or a few long ones would make too few steps */
    POOL_BATCHES = 12,
};

/* Tokens start .. end of a sentence as a sentence, with its spans cut to fit.
 * It ends early to keep a span whole. `next_span` is the first that does not end before `start`. */
static Sentence next_piece(const Sentence *sentence, size_t start, size_t *next_span, Span *spans) {
    size_t end = MIN(start + MOST_EXCERPT_TOKENS, sentence->token_count), count = 0;
    for (; *next_span < sentence->span_count && sentence->spans[*next_span].start < end; ++*next_span) {
        Span span = sentence->spans[*next_span];
        if (span.end > end && span.start > start) {
            end = span.start;
            break;
        }
        spans[count++] = (Span){MAX(span.start, start) - start, MIN(span.end, end) - start, span.label};
        if (span.end > end)
            break;
    }
    return (Sentence){
        .tokens = sentence->tokens + start, .token_count = end - start, .spans = spans, .span_count = count};
}

/* Copies the tokens, so that they lie end to end like their tag ids, and neighbours can be joined. */
static void add_sentence(Buffer *excerpts, const Sentence *sentence, bool starts_block, const TagSet *tags,
                         Token *tokens, int32_t *gold) {
    memcpy(tokens, sentence->tokens, sentence->token_count * sizeof *tokens);
    Span spans[MOST_EXCERPT_TOKENS];
    for (size_t start = 0, next_span = 0; start < sentence->token_count;) {
        Sentence piece = next_piece(sentence, start, &next_span, spans);
        tagset_encode(tags, &piece, gold + start);
        BUFFER_PUSH(
            excerpts, Excerpt,
            {tokens + start, gold + start, (int)piece.token_count, starts_block && start == 0, false});
        start += piece.token_count;
    }
}

static void list_units(Batches *batches, Excerpt *excerpts, const Settings *settings) {
    int most = settings->context ? MOST_UNIT_BATCHES * settings->batch : 1;
    for (Excerpt *excerpt = excerpts; excerpt < excerpts + batches->excerpt_count; excerpt++) {
        excerpt->starts_block =
            excerpt->starts_block || batches->units[batches->unit_count - 1].count == most;
        if (excerpt->starts_block)
            batches->units[batches->unit_count++] = (Unit){.excerpts = excerpt};
        Unit *unit = &batches->units[batches->unit_count - 1];
        unit->count++;
        for (int t = 0; t < excerpt->count; t++)
            unit->length += excerpt->tokens[t].word.size + 1;
    }
}

Status batches_init(Batches *batches, const Split *split, const TagSet *tags, const Settings *settings,
                    Arena *arena) {
    int32_t *gold = ARENA_ARRAY(arena, int32_t, split->size.tokens);
    Token *tokens = ARENA_ARRAY(arena, Token, split->size.tokens);
    TRY(arena_status(arena));
    Buffer listed = {};
    size_t at = 0;
    for (const Document *document = split->documents; document < split->documents + split->size.documents;
         document++)
        for (size_t i = 0; i < document->sentence_count; at += document->sentences[i++].token_count)
            add_sentence(&listed, &document->sentences[i], i == 0, tags, tokens + at, gold + at);

    size_t count = BUFFER_COUNT(&listed, Excerpt);
    Excerpt *excerpts = ARENA_ARRAY(arena, Excerpt, count);
    *batches = (Batches){.units = ARENA_ARRAY(arena, Unit, count),
                         .shuffled = ARENA_ARRAY(arena, Unit, count),
                         .excerpts = ARENA_ARRAY(arena, Excerpt, count),
                         .starts = ARENA_ARRAY(arena, size_t, count + 1),
                         .order = ARENA_ARRAY(arena, size_t, count),
                         .tags = tags,
                         .excerpt_count = count,
                         .tokens = split->size.tokens};
    if (settings->causal)
        tagset_open(tags, gold, split->size.tokens);
    Status status = listed.failed ? fail_memory() : arena_status(arena);
    if (status == TAGLINE_OK)
        list_units(batches, memcpy(excerpts, buffer_slice(&listed).data, listed.size), settings);
    buffer_free(&listed);
    return status;
}

static int by_length(const void *a, const void *b) {
    const Unit *first = a, *second = b;
    if (first->length != second->length)
        return first->length < second->length ? -1 : 1;
    return (first->excerpts > second->excerpts) - (first->excerpts < second->excerpts);
}

static bool can_join(const Batches *batches, const Excerpt *first, const Excerpt *second) {
    return first->count + second->count <= MOST_EXCERPT_TOKENS &&
           tagset_allows_opened(batches->tags, first->gold[first->count - 1], second->gold[0]);
}

/* Writes the unit's excerpts to `out`, and returns their number. Some are cut off from their document, and
 * some run together, as they do in running text where a heading or a table's row has no full stop. */
static size_t deal(const Batches *batches, const Unit *unit, const Settings *settings, uint64_t key,
                   Excerpt *out) {
    size_t count = 0;
    for (uint64_t i = 0; i < (uint64_t)unit->count; i++) {
        const Excerpt *next = &unit->excerpts[i];
        if (count && random_uniform(key, 2 * i) < settings->join &&
            can_join(batches, &out[count - 1], next)) {
            out[count - 1].count += next->count;
            continue;
        }
        out[count] = *next;
        out[count++].is_cut_off = random_uniform(key, 2 * i + 1) < settings->context_dropout;
    }
    return count;
}

void batches_shuffle(Batches *batches, const Settings *settings, uint64_t key) {
    random_permutation(random_at(key, 0), batches->order, batches->unit_count);
    for (size_t i = 0; i < batches->unit_count; i++)
        batches->shuffled[i] = batches->units[batches->order[i]];

    /* Readers of whole sentences spend most of a step on thin products, which sentences of like length keep
     * full. */
    size_t size = (size_t)settings->batch, pool = POOL_BATCHES * size;
    if (settings->char_scope == CHARS_BY_SENTENCE && !settings->context)
        for (size_t first = 0; first < batches->unit_count; first += pool)
            qsort(batches->shuffled + first, MIN(pool, batches->unit_count - first), sizeof(Unit), by_length);

    batches->count = batches->starts[0] = 0;
    for (size_t i = 0, dealt = 0, sentences = 0; i < batches->unit_count; i++) {
        dealt += deal(batches, &batches->shuffled[i], settings, random_at(random_at(key, 1), i),
                      batches->excerpts + dealt);
        sentences += (size_t)batches->shuffled[i].count;
        if (sentences >= size || i + 1 == batches->unit_count) {
            batches->starts[++batches->count] = dealt;
            sentences = 0;
        }
    }
    random_permutation(random_at(key, 2), batches->order, batches->count);
}

int batches_get(const Batches *batches, size_t index, const Excerpt **excerpts) {
    const size_t *start = &batches->starts[batches->order[index]];
    *excerpts = batches->excerpts + start[0];
    return (int)(start[1] - start[0]);
}
