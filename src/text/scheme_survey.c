#include "text/scheme.h"

typedef struct {
    size_t count;
    const char *path;
    size_t line;
} Sighting;

static Status note_tag(SchemeSurvey *survey, const char *path, const Token *token) {
    int32_t id;
    TRY(string_table_add(&survey->tags, token->tag, &id));
    if (id >= MOST_TAGS)
        return fail_at(path, token->line,
                       "there are more than %d distinct tags, such as '%.*s', so this is probably the wrong "
                       "column; choose the tags' column with --label",
                       MOST_TAGS, SHOWN(token->tag));
    if ((size_t)id == BUFFER_COUNT(&survey->sightings, Sighting))
        BUFFER_PUSH(&survey->sightings, Sighting, {0, path, token->line});
    TRY(buffer_status(&survey->sightings));
    BUFFER_ITEMS(&survey->sightings, Sighting)[id].count++;
    return TAGLINE_OK;
}

Status scheme_survey_add(SchemeSurvey *survey, const char *path, const Token *tokens, size_t count) {
    Tag before = {.role = ROLE_OUTSIDE};
    for (size_t t = 0; t < count; t++) {
        TRY(note_tag(survey, path, &tokens[t]));
        Tag tag = tag_parse(tokens[t].tag, SCHEME_IOB2);
        if (!tag_continues(before, (Tag){ROLE_INSIDE, tag.type})) {
            survey->begins_apart += tag.role == ROLE_BEGIN;
            survey->insides_apart += tag.role == ROLE_INSIDE;
        }
        before = tag;
    }
    return TAGLINE_OK;
}

typedef enum { SHAPE_OUTSIDE, SHAPE_TYPED, SHAPE_UNTYPED, SHAPE_OTHER, SHAPE_COUNT } Shape;

static Shape shape_of(Slice text) {
    Tag tag = tag_parse(text, SCHEME_IOB2);
    if (tag.role == ROLE_OUTSIDE)
        return SHAPE_OUTSIDE;
    return tag.type.size == text.size ? SHAPE_OTHER : tag.type.size ? SHAPE_TYPED : SHAPE_UNTYPED;
}

/* The tags of one shape. */
typedef struct {
    size_t tokens, distinct;
    size_t by_letter[26]; /* tokens, by their prefix */
} Tally;

static size_t tokens_with(const Tally *tally, const char *letters) {
    size_t count = 0;
    for (; *letters; letters++)
        count += tally->by_letter[*letters - 'a'];
    return count;
}

static size_t tally_tags(const SchemeSurvey *survey, Tally tallies[SHAPE_COUNT]) {
    size_t total = 0;
    for (int32_t id = 0; id < string_table_count(&survey->tags); id++) {
        Slice text = string_table_at(&survey->tags, id);
        size_t count = BUFFER_ITEMS(&survey->sightings, const Sighting)[id].count;
        Shape shape = shape_of(text);
        tallies[shape].tokens += count;
        tallies[shape].distinct++;
        if (shape == SHAPE_TYPED || shape == SHAPE_UNTYPED)
            tallies[shape].by_letter[ascii_lower(text.data[0]) - 'a'] += count;
        total += count;
    }
    return total;
}

typedef struct {
    Scheme scheme;
    const char *letters;
} Family;

/* The first of the schemes whose letters cover the most tokens. */
static Family best_family(const Tally *tally) {
    static const Family FAMILIES[] = {
        {SCHEME_IOB2, "bi"}, {SCHEME_IOBES, "bies"}, {SCHEME_BILOU, "bilu"}, {SCHEME_BMES, "bmes"}};
    Family best = FAMILIES[0];
    for (size_t i = 1; i < COUNT_OF(FAMILIES); i++)
        if (tokens_with(tally, FAMILIES[i].letters) > tokens_with(tally, best.letters))
            best = FAMILIES[i];
    return best;
}

/* IOB1 starts a span with I-. A few B- in that place are slips, but more show IOB2 with stray I- tags. */
static Scheme refine(const SchemeSurvey *survey, const Tally *tally, Scheme scheme) {
    if (scheme != SCHEME_IOB2 || survey->insides_apart <= 10 * survey->begins_apart)
        return scheme;
    return tokens_with(tally, "b") ? SCHEME_IOB1 : SCHEME_IO;
}

static Shape commonest_prefixed(const Tally tallies[SHAPE_COUNT]) {
    return tallies[SHAPE_TYPED].tokens >= tallies[SHAPE_UNTYPED].tokens ? SHAPE_TYPED : SHAPE_UNTYPED;
}

static bool fits(Slice text, Shape shape, Family family) {
    return shape_of(text) == SHAPE_OUTSIDE ||
           (shape_of(text) == shape && strchr(family.letters, ascii_lower(text.data[0])));
}

static Status fail_at_misfit(const SchemeSurvey *survey, Shape shape, Family family, size_t misfits) {
    int32_t id = 0;
    while (id + 1 < string_table_count(&survey->tags) &&
           fits(string_table_at(&survey->tags, id), shape, family))
        id++;
    const Sighting *first = &BUFFER_ITEMS(&survey->sightings, const Sighting)[id];
    return fail_at(first->path, first->line,
                   "the tag '%.*s' does not fit the %s span tags around it (misfits: %zu); correct it, or "
                   "give --tags plain if the tags do not mark spans",
                   SHOWN(string_table_at(&survey->tags, id)), SCHEME_NAMES[family.scheme], misfits);
}

/* PER-B beside PER-I would pass for two bare types, and every name would come out in pieces. */
static Status refuse_suffixes(const SchemeSurvey *survey) {
    for (int32_t id = 0; id < string_table_count(&survey->tags); id++) {
        Slice tag = string_table_at(&survey->tags, id);
        char twin[64];
        if (tag.size < 3 || tag.size > sizeof twin || !strchr("-_", tag.data[tag.size - 2]) ||
            tag.data[tag.size - 1] != 'B')
            continue;
        memcpy(twin, tag.data, tag.size);
        twin[tag.size - 1] = 'I';
        const Sighting *first = &BUFFER_ITEMS(&survey->sightings, const Sighting)[id];
        if (string_table_find(&survey->tags, (Slice){twin, tag.size}) != NOT_FOUND)
            return fail_at(first->path, first->line,
                           "the tag '%.*s' has its B at the end; write span tags as B-TYPE and I-TYPE, or "
                           "give --tags plain",
                           SHOWN(tag));
    }
    return TAGLINE_OK;
}

Status scheme_survey_decide(const SchemeSurvey *survey, TagKind kind, Scheme *scheme) {
    *scheme = SCHEME_PLAIN;
    if (kind == TAGS_PLAIN)
        return TAGLINE_OK;
    Tally tallies[SHAPE_COUNT] = {};
    size_t total = tally_tags(survey, tallies), outside = tallies[SHAPE_OUTSIDE].tokens;
    Shape shape = commonest_prefixed(tallies);
    const Tally *tally = &tallies[shape];
    Family family = best_family(tally);
    size_t misfits = total - outside - tokens_with(tally, family.letters);
    /* Where nothing starts a span, a prefix is part of a name: E-MAIL. */
    if (misfits == 0 && (total == outside || tokens_with(tally, "bisu"))) {
        *scheme = refine(survey, tally, family.scheme);
        return TAGLINE_OK;
    }
    bool must_be_spans = kind == TAGS_SPANS || 2 * outside > total;
    bool are_misfits_few = 2 * misfits <= total || tallies[SHAPE_OTHER].distinct <= tally->distinct;
    if (shape == SHAPE_TYPED ? tokens_with(tally, "bi") && (must_be_spans || are_misfits_few)
                             : tokens_with(tally, "b") && tokens_with(tally, "im") && must_be_spans)
        return fail_at_misfit(survey, shape, family, misfits);
    *scheme = must_be_spans ? SCHEME_BARE : SCHEME_PLAIN;
    return kind == TAGS_BY_DATA && must_be_spans ? refuse_suffixes(survey) : TAGLINE_OK;
}

Status scheme_survey_misfits(const SchemeSurvey *survey, Scheme *scheme, StringTable *misfits) {
    Tally tallies[SHAPE_COUNT] = {};
    tally_tags(survey, tallies);
    Shape shape = commonest_prefixed(tallies);
    Family family = best_family(&tallies[shape]);
    *scheme = refine(survey, &tallies[shape], family.scheme);
    for (int32_t id = 0; id < string_table_count(&survey->tags); id++)
        if (!fits(string_table_at(&survey->tags, id), shape, family))
            TRY(string_table_add(misfits, string_table_at(&survey->tags, id), &(int32_t){}));
    return TAGLINE_OK;
}

void scheme_survey_free(SchemeSurvey *survey) {
    string_table_free(&survey->tags);
    buffer_free(&survey->sightings);
}
