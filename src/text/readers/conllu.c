/* CoNLL-U: ten fields for each word, between tabs. Multiword ranges and empty nodes are not tokens. */
#include "base/number.h"
#include "text/readers/columns.h"
#include "text/readers/rows.h"

enum { FIELD_COUNT = 10 };
static const Dialect TABS = {.separator = '\t'};

typedef struct {
    RowReader rows;
    int word;
    LabelColumns labels;

    /* The spacing of the text, from which a tokeniser learns. */
    Buffer range;         /* the form of the multiword token that is being read */
    size_t range_spelled; /* how much of it its words have spelled */
    int range_last;       /* the number of its last word */
    bool range_lacks_space, is_next_attached;
} Conllu;

/* 2-3 or 3.1 */
static bool is_range_or_empty_node(Slice id) {
    Slice first = slice_cut(&id, slice_has(id, '-') ? '-' : '.');
    return number_parse_whole(first, &(int){0}) && number_parse_whole(id, &(int){0});
}

static bool is_newdoc(Slice comment) {
    Slice rest = without_padding(slice_between(comment, 1, comment.size));
    return slice_starts_with(rest, "newdoc");
}

static bool lacks_space_after(const Cells *cells) {
    Slice misc = cells_at(cells, FIELD_COUNT - 1);
    return misc.size && memmem(misc.data, misc.size, "SpaceAfter=No", strlen("SpaceAfter=No"));
}

/* Whether a row touches the one before it. The words of a range touch if they spell it, as "do" and "n't"
 * do, but not "zu" and "dem" for "zum". */
static bool note_spacing(Conllu *conllu, const Cells *cells, int number) {
    Slice form = cells_at(cells, 1), rest = buffer_slice(&conllu->range);
    bool is_in_range = number <= conllu->range_last, is_attached = conllu->is_next_attached;
    if (is_in_range) {
        size_t spelled = MIN(conllu->range_spelled, rest.size);
        bool spells_on = slice_equal(form, slice_between(rest, spelled, MIN(spelled + form.size, rest.size)));
        is_attached = spelled ? spells_on : is_attached;
        conllu->range_spelled = spells_on ? spelled + form.size : SIZE_MAX;
    }
    if (number >= conllu->range_last) {
        conllu->is_next_attached = is_in_range ? conllu->range_lacks_space : lacks_space_after(cells);
        conllu->range_last = 0;
    }
    return is_attached;
}

static Status note_range(Conllu *conllu, const Cells *cells) {
    Slice last = cells_at(cells, 0);
    slice_cut(&last, '-');
    if (!number_parse_whole(last, &conllu->range_last))
        return TAGLINE_OK; /* an empty node */
    conllu->range.size = conllu->range_spelled = 0;
    conllu->range_lacks_space = lacks_space_after(cells);
    buffer_add_slice(&conllu->range, cells_at(cells, 1));
    return buffer_status(&conllu->range);
}

static Status parse_word(Reader *reader, Slice line, ParsedRow *row) {
    Conllu *conllu = reader->state;
    Cells *cells = &conllu->rows.cells;
    size_t at = conllu->rows.line_number;
    TRY(cells_split(cells, TABS, line));
    if (cells_count(cells) != FIELD_COUNT)
        return fail_at(
            reader->path, at,
            "CoNLL-U has ten fields between tabs, and this line has %d; correct it, or give --from columns",
            cells_count(cells));
    Slice id = cells_at(cells, 0);
    int number;
    if (!number_parse_whole(id, &number)) {
        if (!is_range_or_empty_node(id))
            return fail_at(reader->path, at, "'%.*s' is not a word's number; correct it", SHOWN(id));
        row->kind = ROW_OTHER;
        return note_range(conllu, cells);
    }
    row->starts_sentence = number == 1;
    row->is_attached = reader->job.needs_labels && note_spacing(conllu, cells, number);
    row->word = cells_at(cells, conllu->word);
    if (reader->job.needs_labels)
        row->tag = columns_join(cells, &conllu->labels, &conllu->rows.joined_tag);
    if (row->word.size == 0 || (reader->job.needs_labels && row->tag.size == 0))
        return fail_at(reader->path, at, "a field is empty; write its value, or _ for none");
    return TAGLINE_OK;
}

static Status parse_line(Reader *reader, Slice line, ParsedRow *row) {
    if (without_padding(line).size == 0)
        row->kind = ROW_BLANK;
    else if (line.data[0] == '#')
        *row = (ParsedRow){.kind = ROW_OTHER, .starts_document = is_newdoc(line)};
    else
        return parse_word(reader, line, row);
    return TAGLINE_OK;
}

static Status start(Reader *reader, Conllu *conllu) {
    const ReadOptions *options = reader->job.options;
    Cells *names = &conllu->rows.cells;
    conllu->rows.parse = parse_line;
    conllu->rows.keeps_rows = !reader->job.needs_labels;
    TRY(cells_split(names, (Dialect){.separator = ' '},
                    slice_of("id form lemma upos xpos feats head deprel deps misc")));
    TRY(column_choose(reader, "--word", slice_of(options->word ? options->word : "form"), names, FIELD_COUNT,
                      &conllu->word));
    return columns_choose_labels(reader, slice_of(conllu_label(options)), names, FIELD_COUNT,
                                 &conllu->labels);
}

static Status next(Reader *reader, Arena *arena, Document *document, bool *done) {
    Conllu *conllu = reader->state;
    if (!conllu->rows.parse)
        TRY(start(reader, conllu));
    document->separator = TABS.separator;
    document->label_columns = conllu->labels;
    return rows_next(reader, arena, document, done);
}

static void close_conllu(void *state) {
    buffer_free(&((Conllu *)state)->range);
    rows_close(state);
}

const FormatReader CONLLU_READER = {sizeof(Conllu), next, close_conllu};
