#include "text/tagset.h"

enum { ROLES_IN_SPAN = ROLE_OUTSIDE };

static Role role_of(int32_t id) {
    return id <= OUTSIDE_TAG ? ROLE_OUTSIDE : (Role)((id - 1) % ROLES_IN_SPAN);
}

static int32_t label_of(int32_t id) {
    return (id - 1) / ROLES_IN_SPAN;
}

static bool is_open(Role role) {
    return role == ROLE_BEGIN || role == ROLE_INSIDE;
}

int32_t tagset_size(const TagSet *tags) {
    int32_t labels = string_table_count(&tags->labels);
    return tags->scheme == SCHEME_PLAIN ? labels : 1 + ROLES_IN_SPAN * labels;
}

bool tagset_allows(const TagSet *tags, int32_t from, int32_t to) {
    if (tags->scheme == SCHEME_PLAIN)
        return true;
    bool goes_on = role_of(to) == ROLE_INSIDE || role_of(to) == ROLE_END;
    if (is_open(role_of(from)))
        return goes_on && label_of(from) == label_of(to);
    bool would_merge = scheme_merges_neighbours(tags->scheme) && from > OUTSIDE_TAG && to > OUTSIDE_TAG &&
                       label_of(from) == label_of(to);
    return !goes_on && !would_merge;
}

bool tagset_starts_span(int32_t id) {
    return role_of(id) == ROLE_BEGIN || role_of(id) == ROLE_SINGLE;
}

static int32_t with_role(int32_t id, Role role) {
    return 1 + ROLES_IN_SPAN * label_of(id) + (int32_t)role;
}

int32_t tagset_opened(const TagSet *tags, int32_t id) {
    if (tags->scheme == SCHEME_PLAIN || id <= OUTSIDE_TAG || is_open(role_of(id)))
        return id;
    return with_role(id, role_of(id) == ROLE_SINGLE ? ROLE_BEGIN : ROLE_INSIDE);
}

/* An opened tag, once the next is known. */
static int32_t settled(const TagSet *tags, int32_t id, int32_t next) {
    if (tags->scheme == SCHEME_PLAIN || !is_open(role_of(id)) || role_of(next) == ROLE_INSIDE)
        return id;
    return with_role(id, role_of(id) == ROLE_BEGIN ? ROLE_SINGLE : ROLE_END);
}

bool tagset_allows_opened(const TagSet *tags, int32_t from, int32_t to) {
    return tagset_allows(tags, settled(tags, from, to), to);
}

int32_t tagset_other_opened(int32_t id) {
    return with_role(id, role_of(id) == ROLE_BEGIN ? ROLE_INSIDE : ROLE_BEGIN);
}

void tagset_open(const TagSet *tags, int32_t *ids, size_t count) {
    for (size_t t = 0; t < count; t++)
        ids[t] = tagset_opened(tags, ids[t]);
}

void tagset_close(const TagSet *tags, int32_t *ids, size_t count) {
    for (size_t t = 0; t < count; t++)
        ids[t] = settled(tags, ids[t], t + 1 < count ? ids[t + 1] : EDGE_TAG);
}

void tagset_encode(const TagSet *tags, const Sentence *sentence, int32_t *ids) {
    bool is_plain = tags->scheme == SCHEME_PLAIN;
    for (size_t t = 0; t < sentence->token_count; t++)
        ids[t] = is_plain ? string_table_find(&tags->labels, sentence->tokens[t].tag) : OUTSIDE_TAG;
    for (size_t s = 0; !is_plain && s < sentence->span_count; s++) {
        const Span *span = &sentence->spans[s];
        int32_t first = 1 + ROLES_IN_SPAN * string_table_find(&tags->labels, span->label);
        for (size_t t = span->start; t < span->end; t++)
            ids[t] = first + (int32_t)span_role(span, t);
    }
}

bool tagset_next_span(const TagSet *tags, const int32_t *ids, size_t count, Span *span) {
    size_t start = tags->scheme == SCHEME_PLAIN ? count : span->end;
    while (start < count && ids[start] == OUTSIDE_TAG)
        start++;
    if (start >= count)
        return false;
    size_t end = start + 1;
    while (end < count && is_open(role_of(ids[end - 1])))
        end++;
    *span = (Span){start, end, string_table_at(&tags->labels, label_of(ids[start]))};
    return true;
}

void tagset_add_name(const TagSet *tags, int32_t id, Buffer *out) {
    if (tags->scheme == SCHEME_PLAIN)
        buffer_add_slice(out, string_table_at(&tags->labels, id));
    else if (id == OUTSIDE_TAG)
        tag_add((Tag){.role = ROLE_OUTSIDE}, tags->scheme, out);
    else
        tag_add((Tag){role_of(id), string_table_at(&tags->labels, label_of(id))}, tags->scheme, out);
}
