/* Tells a table's title and header from its rows. */
#include <stdlib.h>

#include "base/number.h"
#include "text/readers/search.h"

enum { DEEPEST_HEADER = 12 /* lines that are not blank */ };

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
    Buffer widths = {}, filled = {};
    size_t span_tags = 0;
    bool has_prefix = false;
    Status status = TAGLINE_OK;
    for (size_t i = search->first; i < sample_count(&search->sample) && status == TAGLINE_OK; i++) {
        status = split_line(search, i);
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

static bool has_chosen_name(const Cells *cells, const char *option) {
    Slice names = slice_of(option ? option : ""), name = slice_cut(&names, ',');
    return name.size && !option_is_none(option) && !number_parse_whole(name, &(int){}) &&
           column_by_name(cells, name) != NO_COLUMN;
}

/* Whether a row below `index` ends with `text`, as it would if that were a tag. */
static bool recurs_below(const Search *search, size_t index, Slice text) {
    for (size_t i = index + 1; i < sample_count(&search->sample); i++) {
        Slice line = without_padding(sample_at(&search->sample, i)->text);
        if (line.size >= text.size &&
            slice_equal(slice_between(line, line.size - text.size, line.size), text))
            return true;
    }
    return false;
}

/* One usual name could be a token, as in "word NN". With another, or in the tag's place, it is a header. */
static bool is_header(const Search *search, size_t index, bool is_top) {
    const Cells *cells = search->cells;
    const ReadOptions *options = search->reader->job.options;
    const Layout *layout = search->layout;
    Slice last = cells_last(cells);
    if (tag_looks_like_span(last) || cells_filled(cells) < MIN(layout->filled, 2))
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
    bool names_tag =
        cells_count(cells) > 1 && column_by_usual_name(cells, HOLDS_TAG) == cells_count(cells) - 1;
    return names >= 2 ||
           (is_top && names_tag && !slice_is(last, "POS") && !recurs_below(search, index, last));
}

static Status take_header(Search *search, size_t index) {
    const SampleLine *line = sample_at(&search->sample, index);
    search->first = index + 1;
    search->layout->header_line = line->number;
    buffer_add_slice(&search->layout->header, line->text);
    TRY(buffer_status(&search->layout->header));
    return cells_split(&search->header, search->layout->dialect, line->text);
}

/* Has letters that are not ASCII capitals, and so is no mistyped tag, such as PER or 0. */
static bool is_ordinary_word(Slice text) {
    bool has_letter = false;
    for (size_t i = 0; i < text.size; i++)
        has_letter |= (unsigned char)text.data[i] >= 'a';
    return has_letter && text.size > 2 && !slice_has(text, '-');
}

/* A title, or a header in words that are not known here. It must differ from a token that has lost its tag.
 */
static bool is_title(const Search *search, size_t index) {
    const Cells *cells = search->cells;
    const Layout *layout = search->layout;
    Slice last = cells_last(cells);
    bool is_csv = search->reader->format == FORMAT_CSV;
    if (cells_filled(cells) == 1)
        return layout->filled > 1 && (is_csv || slice_has(last, ' '));
    if (is_csv || !layout->has_span_tags || tag_looks_like_span(last) || recurs_below(search, index, last))
        return false;
    return cells_count(cells) > layout->width || is_ordinary_word(last);
}

/* A CSV file starts with a header, so a row of unusual names is one, if the options say what they mean. */
static Status take_unusual_header(Search *search, size_t index) {
    const Reader *reader = search->reader;
    size_t line = sample_at(&search->sample, index)->number;
    if (!reader->job.options->word)
        return fail_at(reader->path, line,
                       "this header names no column of words; name one with --word, choose --features, or "
                       "give --from columns if there is no header");
    return take_header(search, index);
}

/* Tables with features */

typedef struct {
    int figures, missing;
} RowShape;

static RowShape shape_of(const Cells *cells) {
    RowShape shape = {};
    for (int i = 0; i < cells_count(cells); i++) {
        CellKind kind = cell_kind(cells_at(cells, i));
        shape.figures += kind == CELL_FIGURE;
        shape.missing += kind == CELL_MISSING;
    }
    return shape;
}

static bool names_a_feature(const Search *search) {
    const FeatureSet *set = reader_features(search->reader);
    const char *list = search->reader->job.options->features;
    if (2 * cells_count(search->cells) <= search->layout->width)
        return false;
    if (list && feature_list_starts_in(list, search->cells))
        return true;
    bool has_names = set->naming != NAMED_BY_POSITION && feature_set_column_count(set);
    return has_names && column_by_name(search->cells, string_table_at(&set->names, 0)) != NO_COLUMN;
}

/* As pandas names the columns of a matrix, perhaps after its index: 0, 1, 2, 3. */
static bool counts_columns(const Cells *cells) {
    int first = cells_at(cells, 0).size == 0, number;
    for (int i = first; i < cells_count(cells); i++)
        if (!number_parse_whole(cells_at(cells, i), &number) || number != i - first)
            return false;
    return cells_count(cells) - first >= 3;
}

/* Whether it has words where the rows below have numbers. Above one number, a word may be a typing error. */
static Status heads_numbers(Search *search, size_t index, bool *heads) {
    int fewest = 0, rows = 0;
    for (size_t i = index + 1; i < sample_count(&search->sample) && rows < DEEPEST_HEADER; i++) {
        TRY(split_line(search, i));
        if (sample_counts(&search->sample, i) && cells_count(search->cells)) {
            RowShape shape = shape_of(search->cells);
            fewest = rows++ ? MIN(fewest, shape.figures + shape.missing) : shape.figures;
        }
    }
    TRY(split_line(search, index));
    RowShape shape = shape_of(search->cells);
    *heads = 2 * (shape.figures + shape.missing) < fewest &&
             cells_count(search->cells) == search->layout->width &&
             (fewest > 1 ||
              (search->reader->job.needs_labels && !recurs_below(search, index, cells_last(search->cells))));
    return TAGLINE_OK;
}

/* A CSV file should have a header, but a matrix is often saved without one. */
static Status judge_top_of_csv(Search *search, size_t index) {
    Slice last = cells_last(search->cells);
    if (shape_of(search->cells).figures == 0 || counts_columns(search->cells))
        return tag_looks_like_span(last) && search->layout->has_span_tags ? TAGLINE_OK
                                                                          : take_header(search, index);
    if (cell_kind(last) != CELL_WORD || recurs_below(search, index, last))
        return TAGLINE_OK;
    return fail_at(
        search->reader->path, sample_at(&search->sample, index)->number,
        "this row may be a header or a step; name one of its columns, as in --label '%.*s', or give "
        "--from columns if there is no header",
        SHOWN(last));
}

/* Nothing below the first row of numbers is a header. */
static Status find_header_of_features(Search *search, size_t *top) {
    size_t count = sample_count(&search->sample);
    for (size_t i = 0; i < MIN(count, DEEPEST_HEADER); i++) {
        bool heads;
        TRY(heads_numbers(search, i, &heads));
        const Cells *cells = search->cells;
        bool counts = sample_counts(&search->sample, i);
        if (counts && (heads || names_a_feature(search) || is_header(search, i, *top == count)))
            return take_header(search, i);
        if (*top == count && cells_count(cells) && counts && !is_title(search, i))
            *top = i;
        if (counts && cells_count(cells) == search->layout->width && shape_of(cells).figures)
            break;
    }
    if (*top == count || search->reader->format != FORMAT_CSV)
        return TAGLINE_OK;
    TRY(split_line(search, *top));
    return judge_top_of_csv(search, *top);
}

/* `top` becomes the first line that is no title. */
static Status find_header(Search *search, size_t *top) {
    size_t count = sample_count(&search->sample);
    for (size_t i = 0; i < MIN(count, DEEPEST_HEADER); i++) {
        TRY(split_line(search, i));
        const Cells *cells = search->cells;
        if (is_header(search, i, *top == count))
            return take_header(search, i);
        if (*top == count && cells_count(cells) && sample_counts(&search->sample, i) && !is_title(search, i))
            *top = i;
        if (cells_count(cells) == search->layout->width && tag_looks_like_span(cells_last(cells)))
            break;
    }
    if (*top == count)
        return TAGLINE_OK;
    TRY(split_line(search, *top));
    if (search->reader->format == FORMAT_CSV && !tag_looks_like_span(cells_last(search->cells)))
        return take_unusual_header(search, *top);
    return TAGLINE_OK;
}

static Status pass_header_and_titles(Search *search) {
    size_t count = sample_count(&search->sample), top = count;
    TRY((reader_wants_features(search->reader) ? find_header_of_features : find_header)(search, &top));
    if (search->layout->header_line || top == count)
        return TAGLINE_OK;
    /* Lines with '#' may be tokens, and are left to the reader. */
    for (size_t i = 0; i < top; i++)
        if (sample_counts(&search->sample, i))
            search->first = i + 1;
    return TAGLINE_OK;
}

Status search_for_rows(Search *search) {
    Layout *layout = search->layout;
    TRY(measure_rows(search));
    if (layout->width)
        TRY(pass_header_and_titles(search));
    if (search->first == 0)
        return TAGLINE_OK;
    layout->first_line = sample_at(&search->sample, search->first - 1)->number + 1;
    TRY(measure_rows(search));
    layout->width = MAX(cells_count(&search->header), layout->width);
    return TAGLINE_OK;
}
