/* From the cells of a row to the features of a step. */
#include "text/readers/feature_columns.h"

static Status fail_number(const FeatureColumns *features, const Reader *reader, size_t line, int column,
                          Slice cell) {
    ColumnTitle title = feature_columns_title(features, column);
    if (cell_kind(cell) == CELL_MISSING)
        return fail_at(reader->path, line, "column %s has %s%.*s%s where a number must be; fill in the value",
                       title.text, cell.size ? "'" : "nothing", SHOWN(cell), cell.size ? "'" : "");
    if (!reader_learned_features(reader))
        return fail_at(reader->path, line, "'%.*s' in column %s is not a number such as -1234.5; correct it",
                       SHOWN(cell), title.text);
    return fail_at(reader->path, line,
                   "'%.*s' in column %s is not a number such as -1234.5; correct it or, if the column holds "
                   "categories, add %d:symbol to --features",
                   SHOWN(cell), title.text, column + 1);
}

/* A file has one decimal mark. The other would stand between thousands. */
static Status take_mark(FeatureColumns *features, const Reader *reader, size_t line, int column, Slice cell,
                        char mark) {
    if (!features->mark)
        TRY(reader_await_turn(reader));
    if (features->mark == mark)
        return TAGLINE_OK;
    if (features->mark)
        return fail_at(
            reader->path, line,
            "'%.*s' in column %s has a %s where other numbers have a decimal %s; write all numbers "
            "alike, with nothing between thousands",
            SHOWN(cell), feature_columns_title(features, column).text, mark == ',' ? "comma" : "point",
            mark == ',' ? "point" : "comma");
    if (mark == ',' && !features->prefers_comma && figure_is_ambiguous(cell))
        return fail_at(
            reader->path, line,
            "the comma of '%.*s' in column %s may mark decimals or thousands; write decimal points, "
            "and nothing between thousands",
            SHOWN(cell), feature_columns_title(features, column).text);
    features->mark = mark;
    return TAGLINE_OK;
}

static Status read_numbers(FeatureColumns *features, const Reader *reader, const Cells *cells, size_t line,
                           Step *step) {
    const int *columns = BUFFER_ITEMS(&features->numbers, const int);
    size_t count = BUFFER_COUNT(&features->numbers, int);
    float *numbers = buffer_extend(&step->numbers, count * sizeof *numbers);
    if (!numbers)
        return fail_memory();
    const Slice *all = BUFFER_ITEMS(&cells->slices, const Slice);
    for (size_t i = 0; i < count; i++) {
        if (features->last_number < cells_count(cells))
            i += figures_parse_plain(all, columns + i, count - i, all->data, features->mark, numbers + i);
        if (i == count)
            break;
        Slice cell = cells_at(cells, columns[i]);
        char mark;
        if (!figure_parse(cell, &numbers[i], &mark))
            return fail_number(features, reader, line, columns[i], cell);
        if (mark && mark != features->mark)
            TRY(take_mark(features, reader, line, columns[i], cell, mark));
    }
    return TAGLINE_OK;
}

Status feature_cells_read(FeatureColumns *features, const Reader *reader, const Cells *cells, size_t line,
                          Step *step) {
    step_clear(step);
    SymbolColumn *columns = BUFFER_ITEMS(&features->symbols, SymbolColumn);
    for (size_t i = 0; i < BUFFER_COUNT(&features->symbols, SymbolColumn); i++) {
        SymbolColumn *column = &columns[i];
        Slice cell = cells_at(cells, column->at);
        step_add_pair(step, string_table_at(&features->set->names, column->id), cell);
        if (column->is_watched && column_survey_add(&column->survey, cell) != CELL_FIGURE &&
            !column->odd_line)
            column->odd_line = line;
    }
    TRY(step_status(step));
    return read_numbers(features, reader, cells, line, step);
}

Status feature_cells_finish(const FeatureColumns *features, const Reader *reader) {
    for (size_t i = 0; i < BUFFER_COUNT(&features->symbols, SymbolColumn); i++) {
        const SymbolColumn *column = &BUFFER_ITEMS(&features->symbols, const SymbolColumn)[i];
        bool has_numbers = column_survey_finds_numbers(&column->survey);
        if (column->odd_line && (has_numbers || !column->survey.words))
            return fail_at(
                reader->path, column->odd_line,
                "column %s has %s; fill it in or, if it holds categories, add %d:symbol to --features",
                feature_columns_title(features, column->at).text,
                has_numbers ? "numbers further down, but none here" : "only missing values", column->at + 1);
    }
    return TAGLINE_OK;
}
