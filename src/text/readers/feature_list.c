#include "text/readers/feature_list.h"

#include "base/number.h"

static const char SYMBOL_SUFFIX[] = ":symbol";

Slice feature_list_cut(Slice *list, bool *is_symbol) {
    Slice item = without_padding(slice_cut(list, ','));
    size_t kept = item.size - MIN(item.size, strlen(SYMBOL_SUFFIX));
    *is_symbol = slice_is(slice_between(item, kept, item.size), SYMBOL_SUFFIX);
    return *is_symbol ? slice_between(item, 0, kept) : item;
}

static bool is_number(Slice text) {
    return number_parse_whole(text, &(int){});
}

static bool is_name_in(const Cells *header, Slice text) {
    return text.size && !is_number(text) && column_by_name(header, text) != NO_COLUMN;
}

/* The ends of a range. A name may hold hyphens itself, so each is tried, and the one that leaves more ends
 * that exist is taken. An item that is no range is both of its ends. */
static void find_ends(Slice item, const Cells *header, Slice ends[2]) {
    ends[0] = ends[1] = item;
    int most = is_name_in(header, item) ? 2 : 0;
    for (size_t at = 1; at + 1 < item.size; at++) {
        if (item.data[at] != '-')
            continue;
        Slice first = without_padding(slice_between(item, 0, at));
        Slice last = without_padding(slice_between(item, at + 1, item.size));
        int found =
            (is_number(first) || is_name_in(header, first)) + (is_number(last) || is_name_in(header, last));
        if (found > most) {
            most = found;
            ends[0] = first;
            ends[1] = last;
        }
    }
}

bool feature_list_starts_in(const char *list, const Cells *row) {
    Slice rest = slice_of(list), ends[2];
    find_ends(feature_list_cut(&rest, &(bool){}), row, ends);
    return is_name_in(row, ends[0]);
}

/* places: [width] where each column is among the choices, from 1; 0 if it is not */
static Status add_item(const Reader *reader, Slice *list, const Cells *header, int width, int *places,
                       Buffer *choices) {
    bool is_symbol;
    Slice item = feature_list_cut(list, &is_symbol), ends[2];
    if (item.size == 0)
        return fail(TAGLINE_ERROR_USAGE,
                    "--features has an empty item; give it columns such as 2-129 or x,y,z");
    find_ends(item, header, ends);
    int first, last;
    TRY(column_choose(reader, "--features", ends[0], header, width, &first));
    TRY(column_choose(reader, "--features", ends[1], header, width, &last));
    if (first > last)
        return fail(TAGLINE_ERROR_USAGE, "the range %.*s of --features runs backwards; swap its ends",
                    SHOWN(item));
    for (int at = first; at <= last; at++) {
        if (!places[at]) {
            BUFFER_PUSH(choices, Choice, {.at = at});
            TRY(buffer_status(choices));
            places[at] = (int)BUFFER_COUNT(choices, Choice);
        }
        BUFFER_ITEMS(choices, Choice)[places[at] - 1].is_symbol |= is_symbol;
    }
    return TAGLINE_OK;
}

Status feature_list_resolve(const Reader *reader, const char *list, const Cells *header, int width,
                            Buffer *choices) {
    Arena arena = {};
    int *places = ARENA_ZEROS(&arena, int, (size_t)width);
    Status status = places ? TAGLINE_OK : fail_memory();
    for (Slice rest = slice_of(list); rest.data && status == TAGLINE_OK;)
        status = add_item(reader, &rest, header, width, places, choices);
    arena_free(&arena);
    return status;
}
