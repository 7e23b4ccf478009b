#include "model/readers.h"

#include "base/unicode.h"

void readers_define(Readers *readers, Parameters *table, const Settings *settings,
                    const Vocabulary *vocabulary) {
    readers->chars = embedding_define(table, "chars", vocabulary_rows(vocabulary, TABLE_CHARS),
                                      settings->char_embedding, 1);
    lstm_define(&readers->lstm, table, "readers", settings->char_embedding, settings->char_hidden,
                settings_directions(settings));
}

/* Runs of characters, end to end. Each is a sentence or a word. */
typedef struct {
    int32_t *chars;             /* [count] rows of the embedding */
    int32_t *words[DIRECTIONS]; /* [count] the word whose state is read there, or NO_ROW */
    int32_t *starts;            /* [runs + 1] */
    int count, runs;
} CharRuns;

static void add_char(CharRuns *text, int32_t row, int32_t word_before, int32_t word_after) {
    text->chars[text->count] = row;
    text->words[FORWARD][text->count] = word_before;
    text->words[BACKWARD][text->count++] = word_after;
}

static void add_run(CharRuns *text, const Vocabulary *vocabulary, const Word *words, int first, int end) {
    add_char(text, EDGE_ROW, NO_ROW, first);
    for (int i = first; i < end; i++) {
        Slice spelling = words[i].spelling;
        for (size_t at = 0, start = 0; at < spelling.size; start = at) {
            unicode_next(spelling, &at);
            add_char(text, vocabulary_row(vocabulary, TABLE_CHARS, slice_between(spelling, start, at)),
                     NO_ROW, NO_ROW);
        }
        add_char(text, EDGE_ROW, i, i + 1 < end ? i + 1 : NO_ROW);
    }
    text->starts[++text->runs] = text->count;
}

static CharRuns spell_out(Arena *arena, const Settings *settings, const Vocabulary *vocabulary,
                          const Batch *batch) {
    size_t most = 0;
    for (int i = 0; i < batch->word_count; i++)
        most += batch->words[i].spelling.size + 2;
    CharRuns text = {.chars = ARENA_ARRAY(arena, int32_t, most),
                     .words = {ARENA_ARRAY(arena, int32_t, most), ARENA_ARRAY(arena, int32_t, most)},
                     .starts = ARENA_ZEROS(arena, int32_t, (size_t)batch->word_count + 1)};
    bool by_word = settings->char_scope == CHARS_BY_WORD;
    const int32_t *starts = batch->sentences.starts;
    for (int i = 0; !arena->failed && i < (by_word ? batch->word_count : batch->sentences.count); i++)
        add_run(&text, vocabulary, batch->words, by_word ? i : starts[i], by_word ? i + 1 : starts[i + 1]);
    return text;
}

/* Lists the distinct characters in `distinct`, and turns text->chars into places in that list. */
static int share_chars(CharRuns *text, int32_t *places, int32_t *distinct) {
    int count = 0;
    for (int i = 0; i < text->count; i++) {
        int32_t row = text->chars[i];
        if (!places[row]) {
            distinct[count] = row;
            places[row] = ++count;
        }
        text->chars[i] = places[row] - 1;
    }
    return count;
}

void readers_plan(const Readers *readers, Planner *planner, const Settings *settings,
                  const Vocabulary *vocabulary, const Batch *batch, ReadersTape *tape) {
    Arena *arena = planner->arena;
    size_t known = (size_t)readers->chars->value.rows;
    CharRuns text = spell_out(arena, settings, vocabulary, batch);
    int32_t *places = ARENA_ZEROS(arena, int32_t, known), *distinct = ARENA_ARRAY(arena, int32_t, known);
    if (arena->failed)
        return;

    /* Without dropout, a character's projection is the same wherever it stands. */
    Dropout dropout = dropout_plan(planner, settings->char_dropout);
    bool shares = dropout.rate == 0;
    int rows = shares ? share_chars(&text, places, distinct) : text.count;
    tape->chars = (Lookup){.table = readers->chars,
                           .rows = shares ? distinct : text.chars,
                           .per_row = 1,
                           .dropout = dropout,
                           .y = matrix_new(arena, rows, settings->char_embedding)};
    tape->d_chars = plan_for_backward(planner, rows, settings->char_embedding);
    tape->projections = matrix_new(arena, rows, linear_outputs(&readers->lstm.projection));
    tape->states = matrix_new(arena, batch->word_count, lstm_outputs(&readers->lstm));

    Packing packing = packing_new(arena, text.starts, text.runs);
    LstmWiring wiring = {.inputs = shares ? text.chars : nullptr,
                         .outputs = {text.words[FORWARD], text.words[BACKWARD]}};
    lstm_plan(&readers->lstm, planner, &packing, wiring, &tape->lstm);
}

void readers_forward(const Compute *on, const Readers *readers, const ReadersTape *tape) {
    embedding_forward(on, &tape->chars);
    linear_forward(on, &readers->lstm.projection, tape->chars.y, tape->projections);
    lstm_forward(on, &readers->lstm, &tape->lstm, tape->projections, tape->states);
}

void readers_backward(const Compute *on, const Readers *readers, const ReadersTape *tape, Matrix d_states) {
    lstm_backward(on, &readers->lstm, &tape->lstm, d_states, tape->projections);
    linear_backward(on, &readers->lstm.projection, tape->chars.y, tape->projections, tape->d_chars);
    embedding_backward(on, &tape->chars, tape->d_chars);
}
