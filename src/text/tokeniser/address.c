/* URLs and e-mail addresses, which stay whole. */
#include <strings.h>

#include "text/tokeniser/atom.h"

/* Looking no further for an @ keeps the time linear. */
enum { MOST_MAILBOX_ATOMS = 16 };

static bool starts_url(const Atom *first, const char *end) {
    const char *rest = atom_end(first);
    if (first->kind != ATOM_WORD || end - rest < 2)
        return false;
    if (rest[0] == '.')
        return first->text.size == 3 && strncasecmp(first->text.data, "www", 3) == 0;
    return rest[0] == ':' && (slice_is(first->text, "mailto") || (end - rest > 2 && !memcmp(rest, "://", 3)));
}

/* Punctuation at the end belongs to the sentence, and so does a bracket that the URL did not open. */
static bool find_url_end(Atom atom, const char *end, Atom *last) {
    bool found = false;
    size_t depth = 0;
    while (atom = atom_after(&atom, end), atom_is_attached(&atom)) {
        if (atom_is_one_of(&atom, "([")) {
            depth++;
        } else if (atom_is_alphanumeric(&atom) || atom_is_one_of(&atom, "/=") ||
                   (depth && atom_is_one_of(&atom, ")]"))) {
            depth -= atom_is_one_of(&atom, ")]");
            *last = atom;
            found = true;
        } else if (!atom_is_one_of(&atom, ".,:;?!#@$%&*+-_~'")) {
            break;
        }
    }
    return found;
}

static bool find_domain_end(Atom atom, const char *end, Atom *last) {
    bool found = false, after_name = false;
    while (atom = atom_after(&atom, end), atom_is_attached(&atom)) {
        if (!atom_is_alphanumeric(&atom) && !(after_name && atom_is_one_of(&atom, ".-")))
            break;
        after_name = atom_is_alphanumeric(&atom);
        if (after_name) {
            *last = atom;
            found = true;
        }
    }
    return found;
}

bool address_find(const Atom *first, const char *end, Atom *last) {
    if (starts_url(first, end))
        return find_url_end(*first, end, last);
    Atom atom = *first;
    for (int count = 0; count < MOST_MAILBOX_ATOMS; count++) {
        if (!atom_is_alphanumeric(&atom) && !(count && atom_is_one_of(&atom, "._+-'")))
            return false;
        atom = atom_after(&atom, end);
        if (!atom_is_attached(&atom))
            return false;
        if (atom.point == '@')
            return find_domain_end(atom, end, last);
    }
    return false;
}
