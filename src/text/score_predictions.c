#include "text/predictions.h"

typedef struct {
    const Predictions *predictions;
    Scheme schemes[COLUMN_COUNT];
    bool is_strict;
    Tag *meanings; /* [distinct tags] */

    /* Room for the longest sentence. */
    Tag *tags;
    Span *spans[COLUMN_COUNT];
    Token *tokens;
} Scorer;

static bool has_only_outside(const SchemeSurvey *survey) {
    return string_table_count(&survey->tags) == 1 && slice_is(string_table_at(&survey->tags, 0), "O");
}

/* The gold tags say what the file means, and a prediction that fits no scheme is merely wrong. But a tagger
 * may write IOB2 for IOB1 data, or IOBES for IOB2, and is then held to the scheme that it writes. */
static Status decide_schemes(const SchemeSurvey surveys[COLUMN_COUNT], TagKind kind,
                             Scheme schemes[COLUMN_COUNT]) {
    Scheme gold, found;
    TRY(scheme_survey_decide(&surveys[COLUMN_GOLD], kind, &gold));
    if (scheme_survey_decide(&surveys[COLUMN_FOUND], kind, &found) != TAGLINE_OK)
        found = gold;
    if (has_only_outside(&surveys[COLUMN_GOLD]) && found != SCHEME_PLAIN)
        gold = found == SCHEME_BARE || scheme_marks_ends(found) ? found : SCHEME_IOB2;
    bool has_own = gold == SCHEME_IOB2 ? scheme_marks_ends(found) : gold == SCHEME_IO || gold == SCHEME_IOB1;
    schemes[COLUMN_GOLD] = gold;
    schemes[COLUMN_FOUND] = has_own ? found : gold;
    return TAGLINE_OK;
}

static void warn_if_unrelated(const Predictions *predictions, const Listener *listener) {
    int32_t gold = string_table_count(&predictions->surveys[COLUMN_GOLD].tags);
    int32_t found = string_table_count(&predictions->surveys[COLUMN_FOUND].tags);
    if (gold + found == string_table_count(&predictions->tags))
        listener_warn(listener,
                      "%s: the last two columns have no tag in common; they should be the gold and the "
                      "predicted tag",
                      predictions->path);
}

/* Phases and gestures last for many steps, and a part of speech for little more than one. */
static bool has_long_runs(const Predictions *predictions) {
    const TagPair *pairs = BUFFER_ITEMS(&predictions->pairs, const TagPair);
    size_t count = BUFFER_COUNT(&predictions->pairs, TagPair), runs = 1;
    for (size_t t = 1; t < count; t++)
        runs += pairs[t].tags[COLUMN_GOLD] != pairs[t - 1].tags[COLUMN_GOLD];
    return count >= 2 * runs;
}

/* Whether the first column mostly holds numbers, or repeats itself as a sequence's name or its tags do. */
static bool lacks_words(const Predictions *predictions) {
    size_t count = 0, words = 0;
    Slice before = slice_of("");
    for (Slice rest = buffer_slice(&predictions->words); rest.size; count++) {
        Slice cell = slice_cut(&rest, '\n');
        words += cell.size && !strchr("+-.0123456789", cell.data[0]) && !slice_equal(cell, before);
        before = cell;
    }
    return 2 * words <= count;
}

static Tag meaning_of(Slice text, Scheme scheme, bool is_raw) {
    if (is_raw && slice_is(text, "O"))
        return (Tag){ROLE_OUTSIDE, text};
    return scheme == SCHEME_PLAIN ? (Tag){ROLE_SINGLE, text} : tag_parse(text, scheme);
}

static Status prepare(Scorer *scorer, bool is_raw, Arena *arena) {
    const StringTable *names = &scorer->predictions->tags;
    size_t longest = scorer->predictions->longest;
    scorer->meanings = ARENA_ARRAY(arena, Tag, (size_t)string_table_count(names));
    scorer->tags = ARENA_ARRAY(arena, Tag, longest);
    scorer->tokens = ARENA_ARRAY(arena, Token, longest);
    for (int column = 0; column < COLUMN_COUNT; column++)
        scorer->spans[column] = ARENA_ARRAY(arena, Span, longest);
    TRY(arena_status(arena));
    for (int32_t id = 0; id < string_table_count(names); id++)
        scorer->meanings[id] = meaning_of(string_table_at(names, id), scorer->schemes[COLUMN_GOLD], is_raw);
    return TAGLINE_OK;
}

static Spans find_spans(const Scorer *scorer, const TagPair *pairs, size_t count, TagColumn column) {
    for (size_t t = 0; t < count; t++)
        scorer->tags[t] = scorer->meanings[pairs[t].tags[column]];
    Span *spans = scorer->spans[column];
    size_t found = spans_from_tags(scorer->tags, count, spans);
    if (scorer->is_strict)
        found = spans_keep_well_formed(spans, found, scorer->tags, scorer->schemes[column]);
    return (Spans){spans, found};
}

static size_t count_correct(const Scorer *scorer, const TagPair *pairs, size_t count) {
    size_t correct = 0;
    for (size_t t = 0; t < count; t++) {
        const uint16_t *ids = pairs[t].tags;
        correct += tag_equal(scorer->meanings[ids[COLUMN_GOLD]], scorer->meanings[ids[COLUMN_FOUND]]);
    }
    return correct;
}

static Status score_sentences(const Scorer *scorer, Scores *scores, Mistakes *mistakes) {
    const Predictions *predictions = scorer->predictions;
    const TagPair *pairs = BUFFER_ITEMS(&predictions->pairs, const TagPair);
    Slice words = buffer_slice(&predictions->words);
    const char *names = buffer_slice(&predictions->names).data;
    for (size_t s = 0; s < BUFFER_COUNT(&predictions->sentences, PairedSentence); s++) {
        PairedSentence sentence = BUFFER_ITEMS(&predictions->sentences, const PairedSentence)[s];
        size_t count = sentence.token_count;
        for (size_t t = 0; mistakes && t < count; t++)
            scorer->tokens[t].word = slice_cut(&words, '\n');
        Passage passage = {.tokens = scorer->tokens, .token_count = count, .line = sentence.line};
        passage.name = (Slice){names, sentence.name_size};
        names += sentence.name_size;
        passage.gold = find_spans(scorer, pairs, count, COLUMN_GOLD);
        passage.found = find_spans(scorer, pairs, count, COLUMN_FOUND);
        TRY(scores_add(scores, &passage));
        TRY(mistakes_add(mistakes, scores, &passage));
        scores->tokens += count;
        scores->correct_tokens += count_correct(scorer, pairs, count);
        pairs += count;
    }
    return TAGLINE_OK;
}

Status predictions_score(const Predictions *predictions, const ScoreOptions *options, TagKind kind,
                         const Listener *listener, Scores *scores, Mistakes *mistakes) {
    Scorer scorer = {.predictions = predictions, .is_strict = options->is_strict};
    TRY(decide_schemes(predictions->surveys, options->is_raw ? TAGS_PLAIN : kind, scorer.schemes));
    warn_if_unrelated(predictions, listener);
    scores->has_spans = options->is_raw || scorer.schemes[COLUMN_GOLD] != SCHEME_PLAIN;
    scores->has_segments = options->has_segments || (!scores->has_spans && has_long_runs(predictions));
    scores->lacks_words = mistakes && scores->has_segments && lacks_words(predictions);
    scores->tokens += predictions->document_starts;
    scores->correct_tokens += predictions->correct_document_starts;
    Arena arena = {};
    Status status = prepare(&scorer, options->is_raw, &arena);
    if (status == TAGLINE_OK)
        status = score_sentences(&scorer, scores, mistakes);
    arena_free(&arena);
    return status;
}
