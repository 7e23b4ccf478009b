#include "text/readers/columns.h"

#include "base/number.h"
#include "base/unicode.h"

/* Usual names, in lower case, singular, and with only their letters. The second rank yields to the first. */
enum { RANKS = 2, LONGEST_NAME = 24, NAMES_SHOWN = 12 };
static const char *const USUAL_NAMES[HOLDS_COUNT][RANKS] = {
    [HOLDS_WORD] = {"word token form", "text tokentext surface char character"},
    [HOLDS_TAG] = {"tag label ner nertag nerlabel bio biotag iob iobtag entity",
                   "upo po postag xpo chunk chunktag"},
    [HOLDS_SEQUENCE] =
        {"sentenceid sentid sequenceid seqid sentenceidx sentenceno sentencenum sentencenumber",
         "sentence sequence sent seq"},
    [HOLDS_DOCUMENT] = {"documentid docid", "document doc"},
};

static bool is_among(Slice name, const char *names) {
    char letters[LONGEST_NAME];
    Slice plain = {letters, 0};
    if (name.size > LONGEST_NAME)
        return false;
    for (size_t i = 0; i < name.size; i++)
        if (!strchr(" _-#.", name.data[i]))
            letters[plain.size++] = ascii_lower(name.data[i]);
    plain.size -= plain.size && letters[plain.size - 1] == 's';
    for (Slice rest = slice_of(names); rest.data;)
        if (slice_equal(plain, slice_cut(&rest, ' ')))
            return true;
    return false;
}

bool column_name_is_sure(Slice name, Content content) {
    return is_among(name, USUAL_NAMES[content][0]);
}

bool column_name_is_usual(Slice name, Content content) {
    return column_name_is_sure(name, content) || is_among(name, USUAL_NAMES[content][1]);
}

/* Between equals, the word is the first and the tag is the last, as they are without a header. */
int column_by_usual_name(const Cells *header, Content content) {
    int found = NO_COLUMN;
    for (int rank = 0; rank < RANKS && found == NO_COLUMN; rank++)
        for (int i = 0; i < cells_count(header); i++)
            if ((found == NO_COLUMN || content == HOLDS_TAG) &&
                is_among(cells_at(header, i), USUAL_NAMES[content][rank]))
                found = i;
    return found;
}

bool differ_only_in_case(Slice a, Slice b) {
    for (size_t i = 0; a.size == b.size && i < a.size; i++)
        if (ascii_lower(a.data[i]) != ascii_lower(b.data[i]))
            return false;
    return a.size == b.size;
}

int column_by_name(const Cells *header, Slice name) {
    int found = NO_COLUMN;
    for (int i = 0; i < cells_count(header); i++) {
        if (slice_equal(cells_at(header, i), name))
            return i;
        if (found == NO_COLUMN && differ_only_in_case(cells_at(header, i), name))
            found = i;
    }
    return found;
}

static Status fail_unknown_name(const Reader *reader, const char *option, Slice name, const Cells *header) {
    if (cells_count(header) == 0)
        return fail_at(reader->path, 0, "no header row names a column '%.*s'; give %s a column's number",
                       SHOWN(name), option);
    Buffer names = {};
    for (int i = 0, count = cells_count(header); i < count; i++)
        if (count <= NAMES_SHOWN || i < NAMES_SHOWN / 2 || i >= count - NAMES_SHOWN / 2)
            buffer_printf(&names, "%s%.*s", i ? ", " : "", SHOWN(cells_at(header, i)));
        else if (i == NAMES_SHOWN / 2)
            buffer_add_string(&names, ", ...");
    Status status = fail_at(reader->path, 0, "there is no column '%.*s'; give %s a number or one of: %.*s",
                            SHOWN(name), option, (int)MIN(names.size, 300), buffer_slice(&names).data);
    buffer_free(&names);
    return status;
}

Status column_choose(const Reader *reader, const char *option, Slice value, const Cells *header, int width,
                     int *column) {
    int number;
    if (!number_parse_whole(value, &number)) {
        *column = column_by_name(header, value);
        return *column == NO_COLUMN ? fail_unknown_name(reader, option, value, header) : TAGLINE_OK;
    }
    if (number < 1 || number > width)
        return fail_at(reader->path, 0, "there is no column %d; give %s a number from 1 to %d", number,
                       option, width);
    *column = number - 1;
    return TAGLINE_OK;
}

Status columns_choose_labels(const Reader *reader, Slice value, const Cells *header, int width,
                             LabelColumns *labels) {
    for (labels->count = 0; value.data; labels->count++) {
        if (labels->count == MOST_LABEL_COLUMNS)
            return fail(TAGLINE_ERROR_USAGE, "--label joins at most %d columns", MOST_LABEL_COLUMNS);
        Slice name = without_padding(slice_cut(&value, ','));
        TRY(column_choose(reader, "--label", name, header, width, &labels->at[labels->count]));
    }
    return TAGLINE_OK;
}

/* Parts are joined by '+'. In all but the last, a backslash goes before a '+' or a backslash. */
Slice tag_join(const Slice *parts, int count, Buffer *room) {
    if (count == 1)
        return parts[0];
    room->size = 0;
    for (int i = 0; i < count; i++) {
        bool is_last = i + 1 == count;
        for (size_t at = 0; at < parts[i].size; at++) {
            char byte = parts[i].data[at];
            if (!is_last && (byte == '+' || byte == '\\'))
                buffer_add_char(room, '\\');
            buffer_add_char(room, byte);
        }
        if (!is_last)
            buffer_add_char(room, '+');
    }
    return buffer_slice(room);
}

Slice columns_join(const Cells *cells, const LabelColumns *labels, Buffer *room) {
    Slice parts[MOST_LABEL_COLUMNS];
    for (int i = 0; i < labels->count; i++) {
        parts[i] = unicode_trim(cells_at(cells, labels->at[i]));
        if (parts[i].size == 0)
            return parts[i];
    }
    return tag_join(parts, labels->count, room);
}

void joined_tag_add_part(Slice tag, int index, int count, Buffer *out) {
    int part = 0;
    for (size_t at = 0; at < tag.size; at++) {
        bool is_last = part + 1 == count;
        if (!is_last && tag.data[at] == '+') {
            part++;
            continue;
        }
        at += !is_last && tag.data[at] == '\\' && at + 1 < tag.size;
        if (part == index)
            buffer_add_char(out, tag.data[at]);
    }
}
