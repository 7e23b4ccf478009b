/* CoNLL-U: ten fields for each word, between tabs. Multiword ranges and empty nodes are not tokens. */
#include "base/number.h"
#include "text/readers/row_cuts.h"

enum { UPOS = 3, MISC = 9, FIELD_COUNT = 10 };
static const char ATTRIBUTE_PREFIX[] = "misc:";
static const Dialect TABS = {.separator = '\t'};

typedef struct {
    RowReader rows;
    int word;
    LabelColumns labels;
    FeatureColumns features;
    const char *attribute; /* of MISC, that holds the tags instead; or null */
    bool has_seen_word, has_attribute;

    /* The spacing of the text, from which a tokeniser learns. */
    Buffer range;         /* the form of the multiword token that is being read */
    size_t range_spelled; /* how much of it its words have spelled */
    int range_last;       /* the number of its last word */
    bool range_lacks_space, is_next_attached;
} Conllu;

/* 2-3 or 3.1 */
static bool is_range_or_empty_node(Slice id) {
    Slice first = slice_cut(&id, slice_has(id, '-') ? '-' : '.');
    return number_parse_whole(first, &(int){}) && number_parse_whole(id, &(int){});
}

/* Its data is null if MISC has no such attribute. */
static Slice attribute_value(const Cells *cells, const char *name) {
    for (Slice rest = cells_at(cells, MISC); rest.data;) {
        Slice value = slice_cut(&rest, '|');
        if (slice_is(slice_cut(&value, '='), name))
            return value;
    }
    return (Slice){};
}

static bool lacks_space_after(const Cells *cells) {
    return slice_is(attribute_value(cells, "SpaceAfter"), "No");
}

/* Span tags are written to MISC as NE=, and are read from there if the first word has no part of speech. */
static Slice read_tag(Reader *reader, Conllu *conllu, const Cells *cells) {
    if (!conllu->has_seen_word && !reader->job.options->label && slice_is(cells_at(cells, UPOS), "_") &&
        attribute_value(cells, "NE").data) {
        conllu->attribute = "NE";
        reader->label_field = nullptr;
    }
    conllu->has_seen_word = true;
    if (!conllu->attribute)
        return columns_join(cells, &conllu->labels, &conllu->rows.joined_tag);
    Slice value = attribute_value(cells, conllu->attribute);
    conllu->has_attribute |= value.data != nullptr;
    return value.data ? value : slice_of("O");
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
        row->tag = read_tag(reader, conllu, cells);
    if ((row->word.size == 0 && conllu->word != NO_COLUMN) ||
        (reader->job.needs_labels && row->tag.size == 0))
        return fail_at(reader->path, at, "a field is empty; write its value, or _ for none");
    if (!conllu->features.set)
        return TAGLINE_OK;
    row->step = &conllu->rows.step;
    return feature_cells_read(&conllu->features, reader, cells, at, &conllu->rows.step);
}

static Status parse_line(Reader *reader, Slice line, ParsedRow *row) {
    if (without_padding(line).size == 0)
        row->kind = ROW_BLANK;
    else if (line.data[0] == '#')
        *row = rows_comment(line);
    else
        return parse_word(reader, line, row);
    return TAGLINE_OK;
}

static Status choose_word(const Reader *reader, Conllu *conllu, const Cells *names) {
    const ReadOptions *options = reader->job.options;
    conllu->word = NO_COLUMN;
    if (options->known ? options->known->lacks_words : conllu->features.set && option_is_none(options->word))
        return TAGLINE_OK;
    int32_t id =
        options->known && !options->word ? feature_set_find_role(options->known, COLUMN_WORD) : NOT_FOUND;
    if (id != NOT_FOUND &&
        (conllu->word = column_by_name(names, string_table_at(&options->known->names, id))) != NO_COLUMN)
        return TAGLINE_OK;
    return column_choose(reader, "--word", slice_of(options->word ? options->word : "form"), names,
                         FIELD_COUNT, &conllu->word);
}

static Status choose_labels(Reader *reader, Conllu *conllu, const Cells *names) {
    const char *label = conllu_label(reader->job.options);
    if (slice_starts_with(slice_of(label), ATTRIBUTE_PREFIX)) {
        conllu->attribute = label + strlen(ATTRIBUTE_PREFIX);
        return TAGLINE_OK;
    }
    reader->label_field = label;
    return columns_choose_labels(reader, slice_of(label), names, FIELD_COUNT, &conllu->labels);
}

/* Every field is taken for symbols. */
static Status settle_features(const Reader *reader, Conllu *conllu) {
    FeatureColumns *features = &conllu->features;
    LabelColumns labels = conllu->attribute ? (LabelColumns){{MISC}, 1} : conllu->labels;
    for (int i = 0; i < labels.count; i++)
        TRY(feature_columns_refuse_leak(features, reader, labels.at[i], "the tags", "--label"));
    TRY(feature_columns_refuse_leak(features, reader, conllu->word, "the words", "--word"));
    TRY(feature_columns_settle(features, reader, nullptr));
    FeatureSet *learned = reader_learned_features(reader);
    if (!learned)
        return TAGLINE_OK;
    learned->lacks_words = conllu->word == NO_COLUMN;
    TRY(feature_columns_remember(features, reader, conllu->word, COLUMN_WORD));
    for (int i = 0; i < conllu->labels.count; i++)
        TRY(feature_columns_remember(features, reader, labels.at[i], COLUMN_LABEL));
    return TAGLINE_OK;
}

static Status start(Reader *reader, Conllu *conllu) {
    Cells *names = &conllu->rows.cells;
    conllu->rows.parse = parse_line;
    TRY(cells_split(names, (Dialect){.separator = ' '},
                    slice_of("id form lemma upos xpos feats head deprel deps misc")));
    if (reader_wants_features(reader))
        TRY(feature_columns_choose(&conllu->features, reader, names, FIELD_COUNT));
    TRY(choose_word(reader, conllu, names));
    if (reader->job.needs_labels)
        TRY(choose_labels(reader, conllu, names));
    return conllu->features.set ? settle_features(reader, conllu) : TAGLINE_OK;
}

static Status next(Reader *reader, Arena *arena, Document *document, bool *done) {
    Conllu *conllu = reader->state;
    if (!conllu->rows.parse)
        TRY(start(reader, conllu));
    document->separator = TABS.separator;
    TRY(rows_next(reader, arena, document, done));
    if (*done && conllu->attribute && !conllu->has_attribute)
        return fail_at(reader->path, 0, "no word has %.60s= in its MISC field; check --label",
                       conllu->attribute);
    return TAGLINE_OK;
}

static void close_conllu(void *state) {
    buffer_free(&((Conllu *)state)->range);
    feature_columns_free(&((Conllu *)state)->features);
    rows_close(state);
}

static Status prepare(Reader *whole, bool *is_ready) {
    *is_ready = rows_are_ready_to_cut(whole->state);
    return TAGLINE_OK;
}

/* A piece shares nothing, since the columns do not depend on the file. */
static const Cutter CUTTER = {0, prepare, conllu_find_cut, nullptr};

const FormatReader CONLLU_READER = {sizeof(Conllu), next, close_conllu, &CUTTER};
