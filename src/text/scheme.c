#include "text/scheme.h"

const char *const SCHEME_NAMES[] = {"plain", "bare", "io", "iob1", "iob2", "iobes", "bilou", "bmes", nullptr};

/* Each scheme's letters, in the order of Role. */
static const char *const PREFIXES[] = {
    [SCHEME_IO] = "IIII",    [SCHEME_IOB1] = "BIIB",  [SCHEME_IOB2] = "BIIB",
    [SCHEME_IOBES] = "BIES", [SCHEME_BILOU] = "BILU", [SCHEME_BMES] = "BMES",
};

static Role role_of(char letter) {
    switch (ascii_lower(letter)) {
    case 'b':
        return ROLE_BEGIN;
    case 'i':
    case 'm':
        return ROLE_INSIDE;
    case 'e':
    case 'l':
        return ROLE_END;
    case 's':
    case 'u':
        return ROLE_SINGLE;
    default:
        return ROLE_OUTSIDE;
    }
}

Tag tag_parse(Slice text, Scheme scheme) {
    if (text.size == 0 || slice_is_caseless(text, "o"))
        return (Tag){ROLE_OUTSIDE, {"", 0}};
    bool is_typed = text.size > 2 && (text.data[1] == '-' || text.data[1] == '_');
    Role role = scheme != SCHEME_BARE && (is_typed || text.size == 1) ? role_of(text.data[0]) : ROLE_OUTSIDE;
    if (role == ROLE_OUTSIDE)
        return (Tag){ROLE_INSIDE, text};
    return (Tag){role, slice_between(text, is_typed ? 2 : 1, text.size)};
}

bool tag_looks_like_span(Slice text) {
    return slice_is(text, "O") || tag_parse(text, SCHEME_IOB2).type.size + 2 == text.size;
}

void tag_add(Tag tag, Scheme scheme, Buffer *out) {
    if (tag.role == ROLE_OUTSIDE) {
        buffer_add_char(out, 'O');
        return;
    }
    if (PREFIXES[scheme])
        buffer_add(out, (char[]){PREFIXES[scheme][tag.role], '-'}, tag.type.size ? 2 : 1);
    buffer_add_slice(out, tag.type);
}

bool tag_continues(Tag before, Tag tag) {
    return (before.role == ROLE_BEGIN || before.role == ROLE_INSIDE) &&
           (tag.role == ROLE_INSIDE || tag.role == ROLE_END) && slice_equal(before.type, tag.type);
}

size_t spans_from_tags(const Tag *tags, size_t count, Span *spans) {
    size_t found = 0;
    for (size_t t = 0; t < count; t++) {
        if (tags[t].role == ROLE_OUTSIDE)
            continue;
        if (!found || !tag_continues(tags[t - 1], tags[t]))
            spans[found++] = (Span){.start = t, .label = tags[t].type};
        spans[found - 1].end = t + 1;
    }
    return found;
}

bool span_is_well_formed(const Tag *tags, const Span *span, Scheme scheme) {
    Role first = tags[span->start].role, last = tags[span->end - 1].role;
    switch (scheme) {
    case SCHEME_IOB1:
        return first == ROLE_INSIDE || (span->start > 0 && tags[span->start - 1].role != ROLE_OUTSIDE &&
                                        slice_equal(tags[span->start - 1].type, span->label));
    case SCHEME_IOB2:
        return first == ROLE_BEGIN;
    case SCHEME_IOBES:
    case SCHEME_BILOU:
    case SCHEME_BMES:
        return first == ROLE_SINGLE || (first == ROLE_BEGIN && last == ROLE_END);
    default:
        return true;
    }
}
