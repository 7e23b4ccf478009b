#include "train/recase.h"

#include "base/random.h"
#include "base/unicode.h"

static void recase(Excerpt *excerpt, bool upper, Arena *arena) {
    Token *tokens = ARENA_ARRAY(arena, Token, (size_t)excerpt->count);
    Buffer word = {0};
    for (int t = 0; tokens && t < excerpt->count; t++, word.size = 0) {
        tokens[t] = excerpt->tokens[t];
        unicode_recase(&word, tokens[t].word, upper);
        tokens[t].word = arena_copy(arena, buffer_slice(&word));
    }
    arena->failed |= word.failed;
    buffer_free(&word);
    excerpt->tokens = tokens;
}

void recase_some(Excerpt *excerpts, int count, const Settings *settings, uint64_t key, Arena *arena) {
    for (int i = 0; i < count; i++) {
        float chance = random_uniform(key, (uint64_t)i);
        if (chance < settings->upper + settings->lower)
            recase(&excerpts[i], chance < settings->upper, arena);
    }
}
