/* The layout of a table with features. Words are optional, and no column of numbers divides the sequences
 * unasked. An option decides first, then what the model remembers, and then the usual names. */
#include "text/readers/search.h"

enum { FEWEST_COUNTED = 10 };

static const FeatureSet *set_of(const Search *search) {
    return search->layout->features.set;
}

static bool is_free(const Search *search, int column) {
    return column != NO_COLUMN && !layout_uses(search->layout, column);
}

static int free_usual_column(const Search *search, Content content) {
    int column = column_by_usual_name(&search->header, content);
    return is_free(search, column) ? column : NO_COLUMN;
}

static int32_t remembered(const Search *search, ColumnRole role) {
    return feature_set_find_role(set_of(search), role);
}

static int recall(const Search *search, int32_t id) {
    int column = id == NOT_FOUND ? NO_COLUMN : feature_columns_locate(&search->layout->features, id);
    return is_free(search, column) ? column : NO_COLUMN;
}

static Status fail_lacking(const Search *search, int32_t id, const char *content, const char *cure) {
    if (id == NOT_FOUND)
        return fail_at(search->reader->path, 0, "no column is known to hold %s; %s", content, cure);
    return fail_at(search->reader->path, 0,
                   "in training, the column '%.*s' held %s, but this file lacks it; %s",
                   SHOWN(string_table_at(&set_of(search)->names, id)), content, cure);
}

static Status by_option(Search *search, const char *option, const char *value, int *column) {
    if (option_is_none(value))
        return TAGLINE_OK;
    return column_choose(search->reader, option, slice_of(value), &search->header, search->layout->width,
                         column);
}

static Status holds_words(Search *search, int column, bool *holds) {
    ColumnSurvey survey = {};
    for (size_t i = search->first; i < sample_count(&search->sample); i++) {
        TRY(split_line(search, i));
        if (sample_counts(&search->sample, i))
            column_survey_add(&survey, cells_at(search->cells, column));
    }
    *holds = survey.words > survey.figures;
    return TAGLINE_OK;
}

/* Whether every row has a new value, as `seq` has in a robot's log. A few rows may do so by chance. */
static Status counts_steps(Search *search, int column, bool *counts) {
    Buffer latest = {};
    size_t rows = 0, changes = 0;
    Status status = TAGLINE_OK;
    for (size_t i = search->first; i < sample_count(&search->sample) && status == TAGLINE_OK; i++) {
        status = split_line(search, i);
        rows += cells_count(search->cells) > 0;
        changes += cells_take_new_value(search->cells, column, &latest);
    }
    *counts = rows >= FEWEST_COUNTED && changes == rows;
    status = latest.failed ? fail_memory() : status;
    buffer_free(&latest);
    return status;
}

/* The roles */

static Status choose_sequence(Search *search) {
    Layout *layout = search->layout;
    const Reader *reader = search->reader;
    if (reader->job.options->sequence)
        return by_option(search, "--sequence", reader->job.options->sequence, &layout->sequence);
    int32_t id = remembered(search, COLUMN_SEQUENCE);
    layout->sequence = recall(search, id);
    int usual = column_by_usual_name(&search->header, HOLDS_SEQUENCE);
    if (layout->sequence != NO_COLUMN || usual == NO_COLUMN ||
        !(reader_learned_features(reader) || is_free(search, usual)))
        return TAGLINE_OK;
    bool counts;
    TRY(counts_steps(search, usual, &counts));
    layout->sequence = counts ? NO_COLUMN : usual;
    return TAGLINE_OK;
}

/* One recording needs no column of sequences. But if that has only been renamed, they must not run together.
 */
static Status refuse_lost_sequences(const Search *search) {
    const Layout *layout = search->layout;
    const FeatureSet *set = set_of(search);
    int32_t id = remembered(search, COLUMN_SEQUENCE), label = remembered(search, COLUMN_LABEL);
    if (id == NOT_FOUND || layout->sequence != NO_COLUMN || search->reader->job.options->sequence)
        return TAGLINE_OK;
    bool has_labels = layout->labels.count || recall(search, label) != NO_COLUMN;
    if (layout->width < set->width - (has_labels ? 0 : feature_set_count_role(set, COLUMN_LABEL)))
        return TAGLINE_OK;
    return fail_lacking(search, id, "the sequences", "name another with --sequence, or give --sequence none");
}

/* A name such as `pos` is a tag's only if the column holds words, and no position. */
static Status guess_label(Search *search, int *column) {
    *column = column_by_usual_name(&search->header, HOLDS_TAG);
    bool is_likely =
        *column != NO_COLUMN && column_name_is_sure(cells_at(&search->header, *column), HOLDS_TAG);
    if (!is_likely && is_free(search, *column))
        TRY(holds_words(search, *column, &is_likely));
    int32_t id = remembered(search, COLUMN_LABEL);
    if (!is_likely && id != NOT_FOUND)
        return fail_lacking(search, id, "the tags", "name another with --label");
    if (!is_likely)
        *column = search->layout->width - 1;
    if (*column == search->layout->sequence || *column == search->layout->word)
        return fail_lacking(search, NOT_FOUND, "the tags", "name it with --label");
    return TAGLINE_OK;
}

static Status choose_labels(Search *search) {
    const char *option = search->reader->job.options->label;
    LabelColumns *labels = &search->layout->labels;
    if (option)
        return columns_choose_labels(search->reader, slice_of(option), &search->header, search->layout->width,
                                     labels);
    int32_t first = remembered(search, COLUMN_LABEL);
    int count = MIN(feature_set_count_role(set_of(search), COLUMN_LABEL), MOST_LABEL_COLUMNS);
    for (int32_t id = first; labels->count < count && recall(search, id) != NO_COLUMN; id++) {
        int column = recall(search, id);
        labels->at[labels->count++] = column;
    }
    if (count && labels->count == count)
        return TAGLINE_OK;
    if (count > 1)
        return fail_lacking(search, first + labels->count, "a part of the tags", "name others with --label");
    int column;
    TRY(guess_label(search, &column));
    *labels = (LabelColumns){{column}, 1};
    return TAGLINE_OK;
}

/* The first free column of words that stands before the features, or NO_COLUMN. */
static Status find_leading_words(Search *search, int *found) {
    const Layout *layout = search->layout;
    bool holds = false;
    for (int column = 0; column < layout->width && !feature_columns_have(&layout->features, column);
         column++) {
        if (is_free(search, column))
            TRY(holds_words(search, column, &holds));
        if (holds) {
            *found = column;
            return TAGLINE_OK;
        }
    }
    *found = NO_COLUMN;
    return TAGLINE_OK;
}

static Status guess_word(Search *search) {
    Layout *layout = search->layout;
    bool is_learning = reader_learned_features(search->reader);
    if (search->reader->job.options->word || (!is_learning && set_of(search)->lacks_words))
        return TAGLINE_OK;
    int32_t id = remembered(search, COLUMN_WORD);
    layout->word = recall(search, id);
    int usual = free_usual_column(search, HOLDS_WORD);
    bool holds = !is_learning; /* a column `word` may only number them */
    if (is_learning && usual != NO_COLUMN)
        TRY(holds_words(search, usual, &holds));
    if (layout->word == NO_COLUMN && holds)
        layout->word = usual;
    if (layout->word == NO_COLUMN && !layout->header_line)
        TRY(find_leading_words(search, &layout->word));
    return TAGLINE_OK;
}

/* Under a header, a column of text beside numbers is mostly a file's name. Beside symbols, it may be words.
 */
static Status check_word(Search *search) {
    const Layout *layout = search->layout;
    const Reader *reader = search->reader;
    const FeatureSet *set = set_of(search);
    if (set->lacks_words && layout->word != NO_COLUMN)
        return fail_at(reader->path, 0, "the model was trained without words; leave out --word");
    if (!set->lacks_words && layout->word == NO_COLUMN)
        return fail_lacking(search, remembered(search, COLUMN_WORD), "the words",
                            "name their column with --word");
    int column = NO_COLUMN;
    if (reader_learned_features(reader) && set->lacks_words && !set->number_count &&
        !reader->job.options->word)
        TRY(find_leading_words(search, &column));
    if (column == NO_COLUMN)
        return TAGLINE_OK;
    return fail_at(reader->path, layout->header_line,
                   "column %s may hold the words; name it with --word, or give --word none",
                   feature_columns_title(&layout->features, column).text);
}

static Status refuse_leaks(const Search *search) {
    const Layout *layout = search->layout;
    const FeatureColumns *features = &layout->features;
    for (int i = 0; i < layout->labels.count; i++)
        TRY(feature_columns_refuse_leak(features, search->reader, layout->labels.at[i], "the tags",
                                        "--label"));
    TRY(feature_columns_refuse_leak(features, search->reader, layout->word, "the words", "--word"));
    return feature_columns_refuse_leak(features, search->reader, layout->sequence, "the sequences",
                                       "--sequence");
}

static Status choose_roles(Search *search) {
    Layout *layout = search->layout;
    const ReadJob *job = &search->reader->job;
    if (job->options->word)
        TRY(by_option(search, "--word", job->options->word, &layout->word));
    TRY(choose_sequence(search));
    if (job->needs_labels)
        TRY(choose_labels(search));
    TRY(guess_word(search));
    layout->document = free_usual_column(search, HOLDS_DOCUMENT);
    TRY(refuse_lost_sequences(search));
    return refuse_leaks(search);
}

/* The kinds of the features */

static Status survey_features(Search *search, ColumnSurvey *surveys) {
    FeatureColumns *features = &search->layout->features;
    const Choice *choices = BUFFER_ITEMS(&features->choices, const Choice);
    for (size_t line = search->first; line < sample_count(&search->sample); line++) {
        TRY(split_line(search, line));
        bool counts = sample_counts(&search->sample, line) && cells_count(search->cells);
        for (size_t i = 0; counts && i < BUFFER_COUNT(&features->choices, Choice); i++)
            column_survey_add(&surveys[i], cells_at(search->cells, choices[i].at));
    }
    return feature_columns_settle(features, search->reader, surveys);
}

/* The one that most numbers have, so that the blame falls on the odd one out. */
static Status find_decimal_mark(Search *search) {
    FeatureColumns *features = &search->layout->features;
    size_t points = 0, commas = 0;
    for (size_t line = search->first; line < sample_count(&search->sample); line++) {
        TRY(split_line(search, line));
        for (size_t i = 0; i < BUFFER_COUNT(&features->numbers, int); i++) {
            Slice cell = cells_at(search->cells, BUFFER_ITEMS(&features->numbers, const int)[i]);
            char mark;
            if (figure_parse(cell, &(float){}, &mark) && mark && !figure_is_ambiguous(cell))
                ++*(mark == ',' ? &commas : &points);
        }
    }
    features->mark = (char)(commas > points ? ',' : points ? '.' : 0);
    features->prefers_comma = search->layout->dialect.separator == ';';
    return TAGLINE_OK;
}

static Status remember_roles(const Search *search) {
    const Layout *layout = search->layout;
    TRY(feature_columns_remember(&layout->features, search->reader, layout->word, COLUMN_WORD));
    TRY(feature_columns_remember(&layout->features, search->reader, layout->sequence, COLUMN_SEQUENCE));
    for (int i = 0; i < layout->labels.count; i++)
        TRY(feature_columns_remember(&layout->features, search->reader, layout->labels.at[i], COLUMN_LABEL));
    return TAGLINE_OK;
}

/* Training goes on from a model, perhaps with other tags. The new model must look for those. */
static Status follow(Search *search) {
    const ReadJob *job = &search->reader->job;
    Layout *layout = search->layout;
    const FeatureSet *set = set_of(search);
    TRY(feature_columns_settle(&layout->features, search->reader, nullptr));
    bool is_named_alike = layout->header_line
                              ? set->naming == NAMED_BY_HEADER
                              : set->naming == NAMED_BY_POSITION && set->width == layout->width;
    if (!job->learned || job->learned == set || !is_named_alike)
        return TAGLINE_OK;
    TRY(feature_set_keep_features(job->learned));
    job->learned->width = layout->width;
    return remember_roles(search);
}

static Status learn(Search *search) {
    const Layout *layout = search->layout;
    Arena arena = {};
    ColumnSurvey *surveys =
        ARENA_ZEROS(&arena, ColumnSurvey, BUFFER_COUNT(&layout->features.choices, Choice));
    Status status = surveys ? survey_features(search, surveys) : fail_memory();
    arena_free(&arena);
    TRY(status);
    reader_learned_features(search->reader)->lacks_words = layout->word == NO_COLUMN;
    return remember_roles(search);
}

Status search_for_features(Search *search) {
    const Reader *reader = search->reader;
    Layout *layout = search->layout;
    if (layout->header_line) {
        TRY(reader_check_text(reader, buffer_slice(&layout->header), layout->header_line));
        layout->width = MIN(layout->width, search->header.written); /* a wider row is an error */
    }
    TRY(feature_columns_choose(&layout->features, reader, &search->header, layout->width));
    TRY(choose_roles(search));
    TRY(reader_learned_features(reader) ? learn(search) : follow(search));
    TRY(check_word(search));
    return find_decimal_mark(search);
}
