#include "model/batch.h"

#include "base/unicode.h"
#include "model/spelling.h"

void word_index_clear(WordIndex *index) {
    string_table_clear(&index->spellings);
    string_table_clear(&index->folded);
    index->folded_ids.size = index->last_seen.size = 0;
}

void word_index_free(WordIndex *index) {
    string_table_free(&index->spellings);
    string_table_free(&index->folded);
    buffer_free(&index->folded_ids);
    buffer_free(&index->last_seen);
    buffer_free(&index->scratch);
}

static Status index_word(WordIndex *index, Slice word, int32_t *id) {
    TRY(string_table_add(&index->spellings, spelling_of(word, &index->scratch), id));
    if ((size_t)*id < BUFFER_COUNT(&index->folded_ids, int32_t))
        return TAGLINE_OK;
    int32_t folded;
    index->scratch.size = 0;
    unicode_fold(&index->scratch, string_table_at(&index->spellings, *id));
    TRY(string_table_add(&index->folded, buffer_slice(&index->scratch), &folded));
    BUFFER_PUSH(&index->folded_ids, int32_t, folded);
    if ((size_t)folded == BUFFER_COUNT(&index->last_seen, uint64_t))
        BUFFER_PUSH(&index->last_seen, uint64_t, 0);
    return index->folded_ids.failed || index->last_seen.failed ? fail_memory() : TAGLINE_OK;
}

static Word word_at(const WordIndex *index, int32_t id) {
    return (Word){string_table_at(&index->spellings, id),
                  string_table_at(&index->folded, BUFFER_ITEMS(&index->folded_ids, int32_t)[id])};
}

/* Puts each token in the group of its word's latest token, if that is in the same block. */
static int find_groups(WordIndex *index, const Excerpt *excerpts, int count, const int32_t *ids,
                       int32_t *groups) {
    uint64_t batch_start = index->clock, block_start = index->clock;
    int group_count = 0;
    for (const Excerpt *excerpt = excerpts; excerpt < excerpts + count; excerpt++) {
        block_start = excerpt->starts_block ? index->clock : block_start;
        for (int i = 0; i < excerpt->count; i++) {
            uint64_t token = index->clock++ - batch_start;
            int32_t folded = BUFFER_ITEMS(&index->folded_ids, int32_t)[ids[token]];
            uint64_t *last_seen = &BUFFER_ITEMS(&index->last_seen, uint64_t)[folded];
            groups[token] = NO_ROW;
            if (excerpt->is_cut_off)
                continue;
            if (*last_seen > block_start) {
                int32_t *earlier = &groups[*last_seen - 1 - batch_start];
                groups[token] = *earlier = *earlier == NO_ROW ? group_count++ : *earlier;
            }
            *last_seen = index->clock;
        }
    }
    return group_count;
}

static Groups group_words(WordIndex *index, const Excerpt *excerpts, const Batch *batch, const int32_t *ids,
                          Arena *arena) {
    int32_t *groups = ARENA_ARRAY(arena, int32_t, (size_t)batch->tokens),
            *members = ARENA_ARRAY(arena, int32_t, (size_t)batch->tokens);
    if (arena->failed)
        return (Groups){};
    Groups found = {members, groups,
                    .count = find_groups(index, excerpts, batch->sentences.count, ids, groups)};
    for (int t = 0; t < batch->tokens; t++)
        if (groups[t] != NO_ROW) {
            members[found.members] = t;
            groups[found.members++] = groups[t];
        }
    return found;
}

static const Features **list_features(const Excerpt *excerpts, const Batch *batch, Arena *arena) {
    const Features **features = ARENA_ARRAY(arena, const Features *, (size_t)batch->tokens);
    for (int i = 0; features && i < batch->sentences.count; i++)
        for (int t = 0; t < excerpts[i].count; t++)
            features[batch->sentences.starts[i] + t] = excerpts[i].tokens[t].features;
    return features;
}

Status batch_build(WordIndex *index, const Settings *settings, const Excerpt *excerpts, int count,
                   Arena *arena, Batch *batch) {
    int tokens = 0, labelled = 0, known = string_table_count(&index->spellings);
    for (int i = 0; i < count; i++)
        tokens += excerpts[i].count;
    int32_t *starts = ARENA_ZEROS(arena, int32_t, (size_t)count + 1);
    int32_t *ids = ARENA_ARRAY(arena, int32_t, (size_t)tokens),
            *gold = ARENA_ARRAY(arena, int32_t, (size_t)tokens);
    Word *words = ARENA_ARRAY(arena, Word, (size_t)tokens);
    TRY(arena_status(arena));

    for (int i = 0; i < count; i++) {
        string_table_warm(&index->spellings, &excerpts[i].tokens->word, sizeof(Token),
                          (size_t)excerpts[i].count);
        starts[i + 1] = starts[i] + excerpts[i].count;
        for (int t = 0; t < excerpts[i].count; t++)
            TRY(index_word(index, excerpts[i].tokens[t].word, &ids[starts[i] + t]));
        if (excerpts[i].gold)
            memcpy(gold + starts[labelled++], excerpts[i].gold, (size_t)excerpts[i].count * sizeof *gold);
    }
    TRY(buffer_status(&index->scratch));

    *batch = (Batch){.sentences = {starts, count},
                     .tokens = tokens,
                     .labelled = {starts, labelled},
                     .gold = gold,
                     .words = words,
                     .word_count = tokens};
    if (settings_share_words(settings)) {
        batch->first_word = known;
        batch->word_count = string_table_count(&index->spellings) - known;
        batch->word_rows = ids;
    }
    for (int i = 0; i < batch->word_count; i++)
        words[i] = word_at(index, batch->word_rows ? known + i : ids[i]);
    if (settings->feature_embedding)
        batch->features = list_features(excerpts, batch, arena);
    if (settings->context)
        batch->groups = group_words(index, excerpts, batch, ids, arena);

    return arena_status(arena);
}
