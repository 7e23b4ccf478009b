/* A made-up signal of three phases, and tiny models of it. */
#pragma once

#include "base/slice.h"
#include "unit.h"

enum { STEPS = 30, WIDTH = 3, PHASE_STEPS = 10 };

static const char *const PHASES[] = {"rest", "reach", "grasp"};

typedef struct {
    float values[STEPS][WIDTH];
    const char *tags[STEPS], *tokens[STEPS];
} Signal;

/* Column p is high in phase p. It goes through all three, starting from phase `seed` % 3. */
static inline tagline_matrix signal_fill(Signal *signal, size_t seed) {
    for (size_t t = 0; t < STEPS; t++) {
        size_t phase = (seed + t / PHASE_STEPS) % WIDTH;
        for (size_t c = 0; c < WIDTH; c++)
            signal->values[t][c] = (float)((c == phase ? 120U : 100U) + (seed * 7 + t * 5 + c * 3) % 4);
        signal->tags[t] = PHASES[phase];
        signal->tokens[t] = t % 2 ? "tick" : "Tøck";
    }
    return (tagline_matrix){signal->values[0], STEPS, WIDTH};
}

static inline Status signals_add(tagline_options *options, const char *name, size_t count, bool has_words) {
    for (size_t seed = 0; seed < count; seed++) {
        Signal signal;
        tagline_sequence sequence = {signal_fill(&signal, seed), signal.tags,
                                     .tokens = has_words ? signal.tokens : nullptr};
        TRY(tagline_options_add_sequence(options, name, &sequence));
    }
    return TAGLINE_OK;
}

/* `flag` is turned on, unless it is null. */
static inline tagline_model *signals_model(bool has_words, const char *flag) {
    static const char *const SETTINGS[][2] = {{"epochs", "8"},  {"word-hidden", "8"}, {"char-hidden", "4"},
                                              {"rate", "0.03"}, {"threads", "1"},     {"dev", "held"}};
    tagline_options *options = tagline_options_new();
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
        assert_int_equal(tagline_options_set(options, SETTINGS[i][0], SETTINGS[i][1]), TAGLINE_OK);
    tagline_model *model = nullptr;
    if ((flag && tagline_options_set(options, flag, "on")) || signals_add(options, "data", 24, has_words) ||
        signals_add(options, "held", 3, has_words) ||
        tagline_train((const char *[]){"data"}, 1, options, &model))
        fail_msg("%s", tagline_error());
    tagline_options_free(options);
    return model;
}

static inline void expect_refusal(Status status, const char *message) {
    assert_int_not_equal(status, TAGLINE_OK);
    if (!strstr(tagline_error(), message))
        fail_msg("'%s' lacks '%s'", tagline_error(), message);
}
