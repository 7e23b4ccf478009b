#include "text/keyed.h"

static constexpr char MARK = '\xFF';

/* A key that few steps have takes room in all of them. Past this size, that must not be most of the room. */
static constexpr size_t MOST_SPARSE_BYTES = (size_t)1 << 30;
enum { SPARSEST = 16 };

KeyedNumber keyed_number(int32_t slot, float weight) {
    KeyedNumber number = {{MARK}};
    memcpy(number.bytes + 1, &slot, sizeof slot);
    memcpy(number.bytes + 1 + sizeof slot, &weight, sizeof weight);
    return number;
}

/* The slot of the number that a symbol stands for, or NOT_FOUND. */
static int32_t take_number(const FeatureSet *set, Slice symbol, float *weight) {
    int32_t slot;
    *weight = 1;
    if (symbol.size == 0 || symbol.data[0] != MARK)
        return string_table_find(&set->names, symbol);
    memcpy(&slot, symbol.data + 1, sizeof slot);
    memcpy(weight, symbol.data + 1 + sizeof slot, sizeof *weight);
    return slot;
}

static Status settle_token(Corpus *corpus, const char *path, const Token *token) {
    FeatureSet *set = &corpus->features;
    Features *features = (Features *)token->features; /* the corpus's own, as its symbols are */
    Slice *symbols = (Slice *)features->symbols;
    float *numbers = ARENA_ZEROS(&corpus->arena, float, (size_t)set->number_count);
    if (!numbers)
        return fail_memory();
    size_t kept = 0;
    for (size_t i = 0; i < features->symbol_count; i++) {
        float weight;
        int32_t slot = take_number(set, symbols[i], &weight);
        if (slot == NOT_FOUND)
            symbols[kept++] = symbols[i];
        else
            numbers[slot] = weight;
    }
    *features = (Features){numbers, symbols, kept};
    set->has_symbols |= kept > 0;
    return features_check_counts(path, token->line, 0, kept);
}

static Status refuse_sparse(const Corpus *corpus) {
    size_t given = 0, room = corpus->token_count * (size_t)corpus->features.number_count;
    for (const Document *d = corpus->documents; d < corpus->documents + corpus->document_count; d++)
        for (const Sentence *s = d->sentences; s < d->sentences + d->sentence_count; s++)
            for (size_t t = 0; t < s->token_count; t++)
                given += s->tokens[t].features->symbol_count;
    if (room * sizeof(float) <= MOST_SPARSE_BYTES || room <= SPARSEST * given)
        return TAGLINE_OK;
    return fail_at(
        corpus->documents->path, 0,
        "%d keys have numbers, which would take %zu MB though most steps lack them; give rare keys "
        "the value true",
        corpus->features.number_count, room * sizeof(float) >> 20);
}

Status keyed_features_settle(Corpus *corpus) {
    TRY(refuse_sparse(corpus));
    for (const Document *d = corpus->documents; d < corpus->documents + corpus->document_count; d++)
        for (const Sentence *s = d->sentences; s < d->sentences + d->sentence_count; s++)
            for (size_t t = 0; t < s->token_count; t++)
                TRY(settle_token(corpus, d->path, &s->tokens[t]));
    if (feature_set_is_empty(&corpus->features))
        return fail_at(corpus->documents->path, 0,
                       "no step has any features; fill them in, or give --features none");
    return TAGLINE_OK;
}
