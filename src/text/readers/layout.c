#include "text/readers/layout.h"

#include "base/number.h"
#include "text/readers/search.h"

enum {
    CONLLU_WIDTH = 10,
    NUMBERED_COLUMNS = 3,
    LONG_RUN = 4 /* of numbers, too long to be words by chance */
};

typedef enum { NOT_NUMBERED, EMPTY, NUMBERS_TOKENS, NUMBERS_SENTENCES } Numbering;

/* Numbers that never fall, but to start again from 0 or 1, are not words. */
static Status find_numbering(Search *search, int column, Numbering *numbering) {
    size_t rows = 0, numbers = 0, rises = 0, repeats = 0, restarts = 0;
    bool starts_low = false;
    *numbering = NOT_NUMBERED;
    for (size_t i = search->first, previous = 0; i < sample_count(&search->sample); i++) {
        TRY(split_line(search, i));
        if (!sample_counts(&search->sample, i) || cells_count(search->cells) == 0)
            continue;
        Slice cell = cells_at(search->cells, column), rest = cell;
        int number;
        rows++;
        if (cell.size == 0)
            continue;
        /* Some tools write 2-3 for a range of tokens, or 1-4 for a sentence's fourth. */
        if (!number_parse_whole(slice_cut(&rest, slice_has(cell, '-') ? '-' : '.'), &number) ||
            (numbers && (size_t)number < previous && number > 1))
            return TAGLINE_OK;
        starts_low |= numbers == 0 && number <= 1;
        rises += numbers && (size_t)number > previous;
        repeats += numbers && (size_t)number == previous;
        restarts += (size_t)number < previous;
        previous = (size_t)number;
        numbers++;
    }
    if (numbers == 0 && rows)
        *numbering = EMPTY;
    else if (!starts_low && numbers < LONG_RUN)
        *numbering = NOT_NUMBERED;
    else if ((repeats || numbers < rows) && !restarts)
        *numbering = NUMBERS_SENTENCES;
    else if (rises || (numbers && search->layout->dialect.separator != ' '))
        *numbering = NUMBERS_TOKENS;
    return TAGLINE_OK;
}

bool layout_uses(const Layout *layout, int column) {
    for (int i = 0; i < layout->labels.count; i++)
        if (layout->labels.at[i] == column)
            return true;
    return column == layout->word || column == layout->sequence || column == layout->document ||
           feature_columns_have(&layout->features, column);
}

static Status choose_column(Search *search, const char *option, const char *value, Content content,
                            int *column) {
    if (value)
        return column_choose(search->reader, option, slice_of(value), &search->header, search->layout->width,
                             column);
    int usual = column_by_usual_name(&search->header, content);
    *column = layout_uses(search->layout, usual) ? NO_COLUMN : usual;
    return TAGLINE_OK;
}

static Status choose_labels(Search *search) {
    Layout *layout = search->layout;
    const char *label = search->reader->job.options->label;
    if (!search->reader->job.needs_labels)
        return TAGLINE_OK;
    if (label)
        return columns_choose_labels(search->reader, slice_of(label), &search->header, layout->width,
                                     &layout->labels);
    int column = column_by_usual_name(&search->header, HOLDS_TAG);
    layout->is_tag_last = !layout->header_line;
    if (column == NO_COLUMN)
        column = layout->width - 1;
    if (layout->width < 2 || layout_uses(layout, column))
        return fail_at(
            search->reader->path, sample_at(&search->sample, 0)->number,
            "there is no column of tags; write a word and its tag on each line, or give --label or --from");
    layout->labels = (LabelColumns){{column}, 1};
    return TAGLINE_OK;
}

static bool has_blank_lines(const Search *search) {
    for (size_t i = search->first + 1; i < sample_count(&search->sample); i++)
        if (sample_at(&search->sample, i)->follows_blank)
            return true;
    return false;
}

/* Passes over the first columns while they are numbers or empty. The word is the next, if it has no name. */
static Status pass_numbers(Search *search, int *column) {
    Layout *layout = search->layout;
    bool divides = layout->sequence == NO_COLUMN && !has_blank_lines(search);
    int last = layout->word != NO_COLUMN
                   ? layout->word
                   : layout->width - 1 - MAX(layout->labels.count, layout->has_span_tags);
    for (*column = 0; *column < MIN(last, NUMBERED_COLUMNS); ++*column) {
        Numbering numbering = EMPTY;
        if (!layout_uses(layout, *column))
            TRY(find_numbering(search, *column, &numbering));
        if (numbering == NOT_NUMBERED)
            break;
        if (divides && numbering == NUMBERS_TOKENS)
            layout->counter = *column;
        if (divides && numbering == NUMBERS_SENTENCES)
            layout->sequence = *column;
    }
    return TAGLINE_OK;
}

static void report_unused(const Search *search, int first) {
    const Layout *layout = search->layout;
    Buffer list = {};
    int count = 0;
    for (int column = first; column < layout->width; column++) {
        if (layout_uses(layout, column) || ++count > 8)
            continue;
        Slice name = cells_at(&search->header, column);
        buffer_printf(&list, "%s%d%s%.*s%s", count > 1 ? ", " : "", column + 1, name.size ? " (" : "",
                      SHOWN(name), name.size ? ")" : "");
    }
    buffer_add_string(&list, count > 8 ? " and more; " : "; ");
    if (layout->word == NO_COLUMN)
        buffer_add_string(&list, "there are no words, and the tags are");
    else
        buffer_printf(&list, "the words are column %d and the tags", layout->word + 1);
    if (count)
        listener_warn(search->reader->job.listener, "%s: unused column%s %.*s column %d",
                      search->reader->path, count > 1 ? "s" : "", (int)list.size, buffer_slice(&list).data,
                      layout->labels.at[0] + 1);
    buffer_free(&list);
}

/* The first free column from `first` on. Under a CSV header it must be the only one, or it would be a guess.
 */
static Status choose_unnamed_word(Search *search, int first) {
    Layout *layout = search->layout;
    int free_columns = 0;
    for (int column = layout->width - 1; column >= first; column--)
        if (!layout_uses(layout, column) &&
            !column_name_is_usual(cells_at(&search->header, column), HOLDS_TAG)) {
            layout->word = column;
            free_columns++;
        }
    if (free_columns == 0 ||
        (free_columns > 1 && layout->header_line && search->reader->format == FORMAT_CSV))
        return fail_at(search->reader->path, layout->header_line,
                       "no column is known to hold the words; name it with --word, or choose --features");
    return TAGLINE_OK;
}

/* A table of whole texts would otherwise pass for one long sentence of very long words. */
static Status refuse_running_text(Search *search) {
    size_t rows = 0, phrases = 0;
    for (size_t i = search->first; i < sample_count(&search->sample); i++) {
        TRY(split_line(search, i));
        Slice rest = cells_at(search->cells, search->layout->word);
        if (rest.size == 0 || !sample_counts(&search->sample, i))
            continue;
        slice_cut(&rest, ' ');
        rows++;
        phrases += slice_has(rest, ' ');
    }
    if (rows < 2 || 2 * phrases <= rows)
        return TAGLINE_OK;
    return fail_at(search->reader->path, 0,
                   "column %d holds whole texts, but a row must be one token; choose the tokens with --word, "
                   "or save the texts as JSON Lines",
                   search->layout->word + 1);
}

/* Whether all of a column's cells are span tags, and whether most are only "-" or "_". */
static Status survey_column(Search *search, int column, bool *holds_spans, bool *is_mostly_unset) {
    size_t rows = 0, tags = 0, prefixed = 0, unset = 0;
    for (size_t i = search->first; i < sample_count(&search->sample); i++) {
        TRY(split_line(search, i));
        Slice cell = cells_at(search->cells, column);
        if (cell.size == 0 || !sample_counts(&search->sample, i))
            continue;
        rows++;
        tags += tag_looks_like_span(cell);
        prefixed += tag_looks_like_span(cell) && cell.size > 1;
        unset += slice_is(cell, "-") || slice_is(cell, "_");
    }
    *holds_spans = rows > 1 && prefixed && tags == rows;
    *is_mostly_unset = 2 * unset > rows;
    return TAGLINE_OK;
}

/* Some corpora put the tag before the word, or end a row with an annotator's name. */
static Status refuse_misplaced_tags(Search *search) {
    const Layout *layout = search->layout;
    if (!layout->is_tag_last || layout->has_span_tags)
        return TAGLINE_OK;
    bool holds_spans, is_last_unset;
    TRY(survey_column(search, layout->width - 1, &holds_spans, &is_last_unset));
    for (int column = 0; column < MIN(layout->width - 1, CONLLU_WIDTH); column++) {
        if (column != layout->word && !is_last_unset)
            continue;
        TRY(survey_column(search, column, &holds_spans, &(bool){}));
        if (holds_spans)
            return fail_at(search->reader->path, 0,
                           "the span tags are in column %d, and not in the last; give --label %d%s",
                           column + 1, column + 1,
                           column == layout->word ? ", and --word the words' column" : "");
    }
    return TAGLINE_OK;
}

static Status choose_columns(Search *search) {
    const Reader *reader = search->reader;
    const ReadOptions *options = reader->job.options;
    Layout *layout = search->layout;
    TRY(choose_column(search, "--word", options->word, HOLDS_WORD, &layout->word));
    TRY(choose_column(search, "--sequence", options->sequence, HOLDS_SEQUENCE, &layout->sequence));
    TRY(choose_column(search, nullptr, nullptr, HOLDS_DOCUMENT, &layout->document));
    TRY(choose_labels(search));
    int column;
    TRY(pass_numbers(search, &column));
    if (column == 1 && layout->width == CONLLU_WIDTH && !layout->header_line && !options->label &&
        !options->word && !layout->has_span_tags)
        return fail_at(
            reader->path, 0,
            "this looks like CoNLL-U; give --from conllu, or choose columns with --word and --label");
    if (layout->word == NO_COLUMN)
        TRY(choose_unnamed_word(search, column));
    TRY(refuse_running_text(search));
    TRY(refuse_misplaced_tags(search));
    if (reader->job.needs_labels)
        report_unused(search, column);
    return TAGLINE_OK;
}

static Status refuse_json(const Search *search) {
    const SampleLine *line = sample_at(&search->sample, 0);
    bool is_array = slice_starts_with(line->text, "[{\"");
    if (is_array || (slice_starts_with(line->text, "{\"") && slice_has(line->text, ':')))
        return fail_at(search->reader->path, line->number, "this looks like JSON; give --from %s",
                       is_array ? "json" : "jsonl");
    return TAGLINE_OK;
}

static Status search_sample(Search *search) {
    Layout *layout = search->layout;
    layout->dialect = sample_dialect(&search->sample, search->reader);
    if (sample_count(&search->sample))
        TRY(refuse_json(search));
    TRY(search_for_rows(search));
    if (layout->width == 0) {
        /* No row is in sight, so any that come later are read the usual way. */
        layout->word = 0;
        layout->is_tag_last = true;
        layout->width = layout->filled = search->reader->job.needs_labels ? 2 : 1;
        return TAGLINE_OK;
    }
    if (layout->width >= MOST_COLUMNS)
        return fail_at(search->reader->path, 0,
                       "its rows have %d columns or more; check the format, or give --from", MOST_COLUMNS);
    if (!reader_wants_features(search->reader))
        return choose_columns(search);
    TRY(search_for_features(search));
    if (search->reader->job.needs_labels)
        report_unused(search, 0);
    return TAGLINE_OK;
}

Status layout_find(const Reader *reader, Cells *cells, Layout *layout) {
    *layout = (Layout){.word = NO_COLUMN, .sequence = NO_COLUMN, .document = NO_COLUMN, .counter = NO_COLUMN};
    Search search = {.reader = reader, .cells = cells, .layout = layout};
    Status status = sample_take(reader, &search.sample);
    /* Text in another encoding makes no sense as columns, and that is the cause to name. */
    if (status == TAGLINE_OK && (status = search_sample(&search)) == TAGLINE_ERROR_DATA)
        (void)reader_check_text(reader, search.sample.text, 1);
    buffer_free(&search.sample.lines);
    cells_free(&search.header);
    return status;
}

void layout_free(Layout *layout) {
    buffer_free(&layout->header);
    feature_columns_free(&layout->features);
}
