/* The ways to write spans as tags. Each converts to every other through spans. */
#pragma once

#include "base/string_table.h"
#include "text/document.h"

typedef enum {
    SCHEME_PLAIN, /* not spans: parts of speech */
    SCHEME_BARE,  /* PER PER O */
    SCHEME_IO,
    SCHEME_IOB1,
    SCHEME_IOB2,
    SCHEME_IOBES,
    SCHEME_BILOU,
    SCHEME_BMES,
} Scheme;

/* "plain", "bare", "io", "iob1" and so on, then null. */
extern const char *const SCHEME_NAMES[];

static inline bool scheme_marks_ends(Scheme scheme) {
    return scheme == SCHEME_IOBES || scheme == SCHEME_BILOU || scheme == SCHEME_BMES;
}

/* Without B-, two spans of a type side by side are written as one. */
static inline bool scheme_merges_neighbours(Scheme scheme) {
    return scheme == SCHEME_BARE || scheme == SCHEME_IO;
}

typedef enum { TAGS_BY_DATA, TAGS_SPANS, TAGS_PLAIN } TagKind;

/* A token's place in a span, whatever letter its scheme gives it. */
typedef enum { ROLE_BEGIN, ROLE_INSIDE, ROLE_END, ROLE_SINGLE, ROLE_OUTSIDE } Role;

typedef struct {
    Role role;
    Slice type; /* empty for O, and for untyped tags such as a lone B */
} Tag;

static inline bool tag_equal(Tag a, Tag b) {
    return a.role == b.role && slice_equal(a.type, b.type);
}

/* Reads a prefix of any scheme, in either case. A tag without one is ROLE_INSIDE, and all of it is the type.
 * Under SCHEME_BARE, no tag has a prefix. */
Tag tag_parse(Slice text, Scheme scheme);

/* Whether it is O, or a prefix with a type. */
bool tag_looks_like_span(Slice text);

/* Appends a tag in a scheme of spans. IOB1 is written as IOB2. */
void tag_add(Tag tag, Scheme scheme, Buffer *out);

/* The role of token `at` in the span that holds it. */
static inline Role span_role(const Span *span, size_t at) {
    if (at == span->start)
        return at + 1 == span->end ? ROLE_SINGLE : ROLE_BEGIN;
    return at + 1 == span->end ? ROLE_END : ROLE_INSIDE;
}

/* Whether `tag` goes on with the span of the tag before it. */
bool tag_continues(Tag before, Tag tag);

/* Finds the spans by conlleval's rules, under which a stray I- starts one, and gives their number.
 * tags, spans: [count] */
size_t spans_from_tags(const Tag *tags, size_t count, Span *spans);

/* Whether a span that was found in `tags` is written as `scheme` demands. Strict scoring counts no other. */
bool span_is_well_formed(const Tag *tags, const Span *span, Scheme scheme);

/* Which scheme some data is in */

/* More distinct tags than this are refused as a probable wrong column. */
enum { MOST_TAGS = 8192, MOST_SPAN_TYPES = (MOST_TAGS - 1) / 4 /* the network scores four tags for each */ };

/* A zeroed survey has seen nothing. */
typedef struct {
    StringTable tags;
    Buffer sightings; /* for each tag: how often it was seen, and where first */
    /* How spans start: by B- or by I-, where they do not adjoin a span of their type. */
    size_t begins_apart, insides_apart;
} SchemeSurvey;

/* Takes in the tags of one sentence. */
Status scheme_survey_add(SchemeSurvey *survey, const char *path, const Token *tokens, size_t count);

/* Fails, at the first misfit's line, if the tags are spans with a few that fit no scheme. */
Status scheme_survey_decide(const SchemeSurvey *survey, TagKind kind, Scheme *scheme);

/* After such a failure: the scheme that most tags fit, and all the tags that do not. */
Status scheme_survey_misfits(const SchemeSurvey *survey, Scheme *scheme, StringTable *misfits);

void scheme_survey_free(SchemeSurvey *survey);
