#include "text/readers/layout.h"

#include <stdlib.h>

#include "base/number.h"
#include "text/readers/sample.h"

enum { DEEPEST_HEADER = 12 /* lines that are not blank */, CONLLU_WIDTH = 10, NUMBERED_COLUMNS = 3 };

typedef struct {
    const Reader *reader;
    Sample sample;
    size_t first; /* the first line of the sample that is data */
    Cells *cells, header;
    Layout *layout;
} Search;

static Status split(Search *search, size_t index) {
    return cells_split(search->cells, search->layout->dialect, sample_at(&search->sample, index)->text);
}

static int by_value(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* Of several that are as common, the largest. Sorts the numbers. */
static int commonest(Buffer *buffer) {
    int *numbers = BUFFER_ITEMS(buffer, int), best = 0;
    size_t count = BUFFER_COUNT(buffer, int);
    if (count)
        qsort(numbers, count, sizeof *numbers, by_value);
    for (size_t i = 0, run = 0, best_run = 0; i < count; i++) {
        run = i && numbers[i] == numbers[i - 1] ? run + 1 : 1;
        if (run >= best_run) {
            best_run = run;
            best = numbers[i];
        }
    }
    return best;
}

static Status measure_rows(Search *search) {
    Buffer widths = {0}, filled = {0};
    size_t span_tags = 0;
    bool has_prefix = false;
    Status status = TAGLINE_OK;
    for (size_t i = search->first; i < sample_count(&search->sample) && status == TAGLINE_OK; i++) {
        status = split(search, i);
        if (status == TAGLINE_OK && sample_counts(&search->sample, i) && cells_count(search->cells)) {
            BUFFER_PUSH(&widths, int, cells_count(search->cells));
            BUFFER_PUSH(&filled, int, cells_filled(search->cells));
            Slice last = cells_last(search->cells);
            span_tags += tag_looks_like_span(last);
            has_prefix |= last.size > 1 && tag_looks_like_span(last);
        }
    }
    search->layout->has_span_tags = has_prefix && 2 * span_tags > BUFFER_COUNT(&widths, int);
    search->layout->width = commonest(&widths);
    search->layout->filled = commonest(&filled);
    if (widths.failed || filled.failed)
        status = fail_memory();
    buffer_free(&widths);
    buffer_free(&filled);
    return status;
}

/* The header and the title */

static bool has_chosen_name(const Cells *cells, const char *option) {
    Slice names = slice_of(option ? option : ""), name = slice_cut(&names, ',');
    return name.size && !number_parse_whole(name, &(int){0}) && column_by_name(cells, name) != NO_COLUMN;
}

/* One usual name could be a token, as in "word NN". With a tag's name, or with another, it is a header. */
static bool is_header(const Search *search, bool is_top) {
    const Cells *cells = search->cells;
    const ReadOptions *options = search->reader->job.options;
    const Layout *layout = search->layout;
    if (tag_looks_like_span(cells_last(cells)) || cells_filled(cells) < MIN(layout->filled, 2))
        return false;
    if (layout->dialect.separator == ' ' && cells_count(cells) != layout->width)
        return false;
    if (has_chosen_name(cells, options->word) || has_chosen_name(cells, options->label) ||
        has_chosen_name(cells, options->sequence))
        return true;
    int names = 0;
    for (Content content = 0; content < HOLDS_COUNT; content++)
        names += column_by_usual_name(cells, content) != NO_COLUMN;
    if (search->reader->format == FORMAT_CSV)
        return names >= (is_top ? 1 : 2);
    bool names_tag = column_by_usual_name(cells, HOLDS_TAG) == cells_count(cells) - 1;
    return names >= 2 ||
           (is_top && names_tag && cells_count(cells) > 1 && !slice_is(cells_last(cells), "POS"));
}

static Status take_header(Search *search, size_t index) {
    const SampleLine *line = sample_at(&search->sample, index);
    search->first = index + 1;
    search->layout->header_line = line->number;
    buffer_add_slice(&search->layout->header, line->text);
    TRY(buffer_status(&search->layout->header));
    return cells_split(&search->header, search->layout->dialect, line->text);
}

/* A title is a phrase in a single cell, and so differs from a token that has lost its tag. */
static bool is_title(const Search *search) {
    const Cells *cells = search->cells;
    return cells_filled(cells) == 1 && search->layout->filled > 1 &&
           search->layout->dialect.separator != ' ' &&
           (slice_has(cells_last(cells), ' ') || search->reader->format == FORMAT_CSV);
}

/* A CSV file starts with a header, so a row of unusual names is one, if the options say what they mean. */
static Status take_unusual_header(Search *search, size_t index) {
    const Reader *reader = search->reader;
    size_t line = sample_at(&search->sample, index)->number;
    if (!reader->job.options->word)
        return fail_at(
            reader->path, line,
            "this header names no column of words; name one with --word, or give --from columns if "
            "there is no header");
    return take_header(search, index);
}

static Status find_header(Search *search) {
    size_t count = sample_count(&search->sample), top = count;
    for (size_t i = 0; i < MIN(count, DEEPEST_HEADER); i++) {
        TRY(split(search, i));
        const Cells *cells = search->cells;
        if (is_header(search, top == count))
            return take_header(search, i);
        if (top == count && cells_count(cells) && sample_counts(&search->sample, i) && !is_title(search))
            top = i;
        if (cells_count(cells) == search->layout->width && tag_looks_like_span(cells_last(cells)))
            break;
    }
    if (top == count)
        return TAGLINE_OK;
    TRY(split(search, top));
    if (search->reader->format == FORMAT_CSV && !tag_looks_like_span(cells_last(search->cells)))
        return take_unusual_header(search, top);
    /* Lines with '#' may be tokens, and are left to the reader. */
    for (size_t i = 0; i < top; i++)
        if (sample_counts(&search->sample, i))
            search->first = i + 1;
    return TAGLINE_OK;
}

/* The columns */

typedef enum { NOT_NUMBERED, EMPTY, NUMBERS_TOKENS, NUMBERS_SENTENCES } Numbering;

/* Numbers that never fall, but to start again from 0 or 1, are not words. */
static Status find_numbering(Search *search, int column, Numbering *numbering) {
    size_t rows = 0, numbers = 0, rises = 0, repeats = 0, restarts = 0;
    *numbering = NOT_NUMBERED;
    for (size_t i = search->first, previous = 0; i < sample_count(&search->sample); i++) {
        TRY(split(search, i));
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
        rises += numbers && (size_t)number > previous;
        repeats += numbers && (size_t)number == previous;
        restarts += (size_t)number < previous;
        previous = (size_t)number;
        numbers++;
    }
    if (numbers == 0 && rows)
        *numbering = EMPTY;
    else if ((repeats || numbers < rows) && !restarts)
        *numbering = NUMBERS_SENTENCES;
    else if (rises || (numbers && search->layout->dialect.separator != ' '))
        *numbering = NUMBERS_TOKENS;
    return TAGLINE_OK;
}

static bool is_used(const Layout *layout, int column) {
    for (int i = 0; i < layout->labels.count; i++)
        if (layout->labels.at[i] == column)
            return true;
    return column == layout->word || column == layout->sequence || column == layout->document;
}

static Status choose_column(Search *search, const char *option, const char *value, Content content,
                            int *column) {
    if (value)
        return column_choose(search->reader, option, slice_of(value), &search->header, search->layout->width,
                             column);
    int usual = column_by_usual_name(&search->header, content);
    *column = is_used(search->layout, usual) ? NO_COLUMN : usual;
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
    if (layout->width < 2 || is_used(layout, column))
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
    int last = layout->word != NO_COLUMN ? layout->word : layout->width - 1 - layout->labels.count;
    for (*column = 0; *column < MIN(last, NUMBERED_COLUMNS); ++*column) {
        Numbering numbering = EMPTY;
        if (!is_used(layout, *column))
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
    Buffer list = {0};
    int count = 0;
    for (int column = first; column < layout->width; column++) {
        if (is_used(layout, column) || ++count > 8)
            continue;
        Slice name = cells_at(&search->header, column);
        buffer_printf(&list, "%s%d%s%.*s%s", count > 1 ? ", " : "", column + 1, name.size ? " (" : "",
                      SHOWN(name), name.size ? ")" : "");
    }
    if (count)
        listener_warn(search->reader->job.listener,
                      "%s: unused column%s %.*s%s; the words are column %d and the tags column %d",
                      search->reader->path, count > 1 ? "s" : "", (int)list.size, buffer_slice(&list).data,
                      count > 8 ? " and more" : "", layout->word + 1, layout->labels.at[0] + 1);
    buffer_free(&list);
}

static Status choose_columns(Search *search) {
    const Reader *reader = search->reader;
    const ReadOptions *options = reader->job.options;
    Layout *layout = search->layout;
    TRY(choose_column(search, "--word", options->word, HOLDS_WORD, &layout->word));
    TRY(choose_column(search, "--sequence", options->sequence, HOLDS_SEQUENCE, &layout->sequence));
    TRY(choose_column(search, NULL, NULL, HOLDS_DOCUMENT, &layout->document));
    TRY(choose_labels(search));
    int column;
    TRY(pass_numbers(search, &column));
    if (column == 1 && layout->width == CONLLU_WIDTH && !layout->header_line && !options->label &&
        !options->word && !layout->has_span_tags)
        return fail_at(
            reader->path, 0,
            "this looks like CoNLL-U; give --from conllu, or choose columns with --word and --label");
    if (layout->word == NO_COLUMN) {
        while (is_used(layout, column))
            column++;
        if (column >= layout->width)
            return fail_at(reader->path, 0, "there is no column of words; name one with --word");
        layout->word = column;
    }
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
    TRY(measure_rows(search));
    if (layout->width == 0) {
        layout->word = 0;
        layout->labels.count = 1;
        return TAGLINE_OK;
    }
    TRY(refuse_json(search));
    TRY(find_header(search));
    if (search->first) {
        layout->first_line = sample_at(&search->sample, search->first - 1)->number + 1;
        TRY(measure_rows(search));
        layout->width =
            layout->header_line ? MAX(cells_count(&search->header), layout->width) : layout->width;
    }
    if (layout->width >= MOST_COLUMNS)
        return fail_at(search->reader->path, 0,
                       "its rows have %d columns or more; check the format, or give --from", MOST_COLUMNS);
    return choose_columns(search);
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
