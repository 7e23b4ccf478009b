#include "text/predictions.h"

#include "base/number.h"
#include "base/unicode.h"
#include "text/input.h"
#include "text/readers/columns.h"
#include "text/readers/figures.h"

/* All that matters of a line. */
typedef struct {
    Slice first, tags[COLUMN_COUNT];
    size_t count;
    Buffer *all; /* takes a Slice for each; may be null */
} Fields;

typedef struct {
    Predictions *predictions;
    Slice delimiter, outside;
    const char *sequence; /* the option */
    int sequence_column;  /* counted from 1; 0 for none */
    Buffer cells, name;   /* Slice[] of the row, and the open sentence's value in that column */
    bool keeps_words, has_header;
    bool has_csv_name;
    char csv_separator; /* 0 unless the rows are CSV */
    Cells csv;
    size_t line;
    size_t width, width_line;    /* of the first token's row */
    Buffer tokens[COLUMN_COUNT]; /* Token[] of the open sentence, whose tags are filled in at its end */
} Parser;

static void add_field(Fields *fields, Slice field) {
    if (fields->all) {
        fields->all->size = MIN(fields->all->size, fields->count * sizeof field);
        buffer_add(fields->all, &field, sizeof field);
    }
    if (fields->count++ == 0)
        fields->first = field;
    fields->tags[COLUMN_GOLD] = fields->tags[COLUMN_FOUND];
    fields->tags[COLUMN_FOUND] = field;
}

static Fields split_at_blanks(Slice line, Buffer *all) {
    Fields fields = {.all = all};
    for (size_t at = 0; at < line.size; at++) {
        size_t start = at;
        while (at < line.size && !is_space_or_tab(line.data[at]))
            at++;
        if (at > start)
            add_field(&fields, slice_between(line, start, at));
    }
    return fields;
}

/* Empty fields at the end do not count, and a spreadsheet's quotes around a field are not part of it. */
static Fields split_at(Slice line, Slice delimiter, Buffer *all) {
    Fields fields = {.all = all}, filled = {};
    for (size_t at = 0; at < line.size;) {
        const char *next = memmem(line.data + at, line.size - at, delimiter.data, delimiter.size);
        size_t end = next ? (size_t)(next - line.data) : line.size;
        Slice field = without_padding(slice_between(line, at, end));
        bool is_quoted = field.size > 2 && field.data[0] == '"' && field.data[field.size - 1] == '"';
        add_field(&fields, is_quoted ? slice_between(field, 1, field.size - 1) : field);
        if (field.size)
            filled = fields;
        at = end + delimiter.size;
    }
    return filled;
}

static Buffer *wanted_cells(Parser *parser) {
    return !parser->width || parser->sequence_column ? &parser->cells : nullptr;
}

/* In a row with a tab between each two columns, words and types may hold spaces. */
static Fields split(Parser *parser, Slice line) {
    Buffer *all = wanted_cells(parser);
    if (parser->delimiter.size)
        return split_at(line, parser->delimiter, all);
    Fields fields = slice_has(line, '\t') ? split_at(line, slice_of("\t"), all) : (Fields){};
    bool is_tabbed = fields.count > 2 && fields.tags[COLUMN_GOLD].size;
    return is_tabbed ? fields : split_at_blanks(line, all);
}

static Status split_csv(Parser *parser, Slice line, Fields *fields) {
    TRY(cells_split(&parser->csv, (Dialect){parser->csv_separator, true}, line));
    if (parser->csv.is_open)
        return fail_at(parser->predictions->path, parser->line,
                       "a quote is not closed on its line; write the token \" as \"\"\"\", or give -d");
    *fields = (Fields){.all = wanted_cells(parser)};
    for (int i = 0; i < cells_count(&parser->csv); i++)
        add_field(fields, cells_at(&parser->csv, i));
    return TAGLINE_OK;
}

/* conlleval takes a Perl pattern. These are the ones that people give it; empty stands for blanks. */
static Slice delimiter_of(const char *option) {
    Slice pattern = slice_of(option ? option : "");
    if (slice_is(pattern, " ") || slice_is(pattern, "\\s") || slice_is(pattern, "\\s+"))
        return slice_of("");
    if (slice_is(pattern, "\\t"))
        return slice_of("\t");
    return pattern.size == 2 && pattern.data[0] == '\\' ? slice_between(pattern, 1, 2) : pattern;
}

static bool is_known_tag(const Parser *parser, Slice text) {
    return tag_looks_like_span(text) || string_table_find(&parser->predictions->tags, text) != NOT_FOUND;
}

/* `#` and `#word` are tokens too, so a comment is a line that could not be a token's. */
static bool is_comment(const Parser *parser, Slice line, const Fields *fields) {
    if (line.data[0] != '#')
        return false;
    Slice gold = fields->tags[COLUMN_GOLD], found = fields->tags[COLUMN_FOUND];
    if (fields->count < 2 || (parser->width && fields->count != parser->width))
        return !is_known_tag(parser, found) || !parser->tokens[COLUMN_GOLD].size;
    return slice_starts_with(line, "# ") && !parser->tokens[COLUMN_GOLD].size && !slice_equal(gold, found) &&
           !is_known_tag(parser, gold) && !is_known_tag(parser, found);
}

/* Whether `field` holds one of the lower-case `names`, which spaces separate. */
static bool mentions(Slice field, const char *names) {
    char lower[32] = "";
    for (size_t i = 0; i < MIN(field.size, sizeof lower); i++)
        lower[i] = ascii_lower(field.data[i]);
    for (Slice rest = slice_of(names); rest.data;) {
        Slice name = slice_cut(&rest, ' ');
        if (memmem(lower, sizeof lower, name.data, name.size))
            return !tag_looks_like_span(field);
    }
    return false;
}

static bool is_header(const Fields *fields) {
    Slice gold = fields->tags[COLUMN_GOLD], found = fields->tags[COLUMN_FOUND];
    return !slice_equal(gold, found) && mentions(found, "pred guess system output tag label") &&
           (slice_is_caseless(found, "predicted") || mentions(gold, "gold true correct actual tag label") ||
            mentions(fields->first, "word token form"));
}

/* Words and tags may hold commas too, so it takes the file's name or a header to show that this is CSV. */
static char csv_separator_of(const Parser *parser, Slice first_row) {
    char best = 0;
    size_t most = 1;
    for (const char *separator = ",;|"; *separator && !slice_has(first_row, '\t'); separator++) {
        Fields fields = split_at(first_row, (Slice){separator, 1}, nullptr);
        bool fits = parser->has_csv_name && !slice_has(fields.tags[COLUMN_FOUND], ' ');
        if (fields.count > most && (fits || is_header(&fields))) {
            best = *separator;
            most = fields.count;
        }
    }
    return best;
}

/* Whether the row is a header, from which it then learns the column of the sequences. */
static bool takes_header(Parser *parser, const Fields *fields) {
    bool takes = is_header(fields);
    for (size_t i = 0; i + COLUMN_COUNT < fields->count && !parser->sequence_column; i++) {
        Slice cell = BUFFER_ITEMS(&parser->cells, const Slice)[i];
        if (parser->sequence ? differ_only_in_case(cell, slice_of(parser->sequence))
                             : takes && column_name_is_usual(cell, HOLDS_SEQUENCE)) {
            parser->sequence_column = (int)i + 1;
            takes = true;
        }
    }
    parser->has_header |= takes;
    return takes;
}

static Status end_sentence(Parser *parser) {
    Predictions *predictions = parser->predictions;
    TRY(buffer_status(&parser->tokens[COLUMN_GOLD]));
    TRY(buffer_status(&parser->tokens[COLUMN_FOUND]));
    TRY(buffer_status(&predictions->pairs));
    size_t count = BUFFER_COUNT(&parser->tokens[COLUMN_GOLD], Token);
    if (!count)
        return TAGLINE_OK;
    const TagPair *pairs =
        BUFFER_ITEMS(&predictions->pairs, const TagPair) + BUFFER_COUNT(&predictions->pairs, TagPair) - count;
    BUFFER_PUSH(&predictions->sentences, PairedSentence,
                {count, BUFFER_ITEMS(parser->tokens, Token)->line, parser->name.size});
    buffer_add_slice(&predictions->names, buffer_slice(&parser->name));
    TRY(buffer_status(&predictions->names));
    predictions->longest = MAX(predictions->longest, count);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        Token *tokens = BUFFER_ITEMS(&parser->tokens[column], Token);
        for (size_t t = 0; t < count; t++)
            tokens[t].tag = string_table_at(&predictions->tags, pairs[t].tags[column]);
        TRY(scheme_survey_add(&predictions->surveys[column], predictions->path, tokens, count));
        parser->tokens[column].size = 0;
    }
    return buffer_status(&predictions->sentences);
}

static Status number_tag(Parser *parser, Slice tag, uint16_t *number) {
    Predictions *predictions = parser->predictions;
    int32_t id, known = string_table_count(&predictions->tags);
    if (!tag.size)
        return fail_at(predictions->path, parser->line, "the gold tag is empty; fill it in");
    char whole[NUMBER_ROOM];
    Slice name = slice_equal(tag, parser->outside) ? slice_of("O") : figure_shorten_whole(tag, whole);
    TRY(string_table_add(&predictions->tags, name, &id));
    if (id == known && (unicode_valid_size(tag) < tag.size || slice_has(tag, '\0')))
        return fail_at(predictions->path, parser->line,
                       "a tag is not UTF-8; name the file's encoding with --encoding");
    if (id >= MOST_TAGS)
        return fail_at(
            predictions->path, parser->line,
            "there are more than %d distinct tags, such as '%.*s'; the last two columns must be the "
            "gold and the predicted tag",
            MOST_TAGS, SHOWN(tag));
    *number = (uint16_t)id;
    return TAGLINE_OK;
}

/* A row that lacks a column would shift the tags. One that has more may only have a space in its word. */
static Status check_width(Parser *parser, Slice line, const Fields *fields) {
    const char *path = parser->predictions->path;
    if (fields->count == parser->width)
        return TAGLINE_OK;
    if (slice_has(line, '\0'))
        return fail_at(path, parser->line, "this is not UTF-8 text; name its encoding with --encoding");
    if (!parser->width && fields->count < 2)
        return fail_at(path, parser->line,
                       "there is one column, where a gold and a predicted tag are needed; if something other "
                       "than blanks separates them, name it with -d");
    if (!parser->width) {
        parser->width = fields->count;
        parser->width_line = parser->line;
    } else if (fields->count < parser->width || !is_known_tag(parser, fields->tags[COLUMN_GOLD]) ||
               !is_known_tag(parser, fields->tags[COLUMN_FOUND])) {
        return fail_at(path, parser->line,
                       "this row has %zu column%s, but line %zu has %zu; each must end in a gold and a "
                       "predicted tag, and a title must start with '# '",
                       fields->count, fields->count == 1 ? "" : "s", parser->width_line, parser->width);
    }
    return TAGLINE_OK;
}

/* A new value in the column of the sequences ends a sentence. An empty one goes on with the last. */
static Status follow_sequence(Parser *parser, const Fields *fields) {
    int column = parser->sequence_column;
    if (column < 1 || (size_t)column + COLUMN_COUNT > fields->count)
        return fail_at(parser->predictions->path, parser->line,
                       "there is no column '%.60s' before the two tags; give --sequence a number or a name "
                       "in the header",
                       parser->sequence ? parser->sequence : "sequence");
    Slice name = BUFFER_ITEMS(&parser->cells, const Slice)[column - 1];
    if (!name.size || slice_equal(name, buffer_slice(&parser->name)))
        return TAGLINE_OK;
    TRY(end_sentence(parser));
    parser->name.size = 0;
    buffer_add_slice(&parser->name, name);
    return buffer_status(&parser->name);
}

static Status add_token(Parser *parser, const Fields *fields) {
    Predictions *predictions = parser->predictions;
    TagPair pair;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        TRY(number_tag(parser, fields->tags[column], &pair.tags[column]));
        BUFFER_PUSH(&parser->tokens[column], Token, {.line = parser->line});
    }
    buffer_add(&predictions->pairs, &pair, sizeof pair);
    if (parser->keeps_words) {
        buffer_add_slice(&predictions->words, fields->first);
        buffer_add_char(&predictions->words, '\n');
    }
    return TAGLINE_OK;
}

/* As in conlleval, a -X- line only ends a sentence, but a -DOCSTART- line counts as a token too. */
static Status add_line(Parser *parser, Slice line) {
    if (!parser->delimiter.size && !parser->width && !parser->has_header)
        parser->csv_separator = csv_separator_of(parser, line);
    Fields fields;
    if (parser->csv_separator)
        TRY(split_csv(parser, line, &fields));
    else
        fields = split(parser, line);
    TRY(buffer_status(&parser->cells));
    if (!fields.count && parser->has_header && parser->sequence_column)
        return TAGLINE_OK; /* a spreadsheet's empty row */
    if (!fields.count || slice_is(fields.first, "-X-"))
        return end_sentence(parser);
    if (slice_is(fields.first, "-DOCSTART-")) {
        parser->predictions->document_starts++;
        parser->predictions->correct_document_starts +=
            fields.count < 3 || slice_equal(fields.tags[COLUMN_GOLD], fields.tags[COLUMN_FOUND]);
        return end_sentence(parser);
    }
    if (is_comment(parser, line, &fields) || (!parser->width && takes_header(parser, &fields)))
        return TAGLINE_OK;
    TRY(check_width(parser, line, &fields));
    if (parser->sequence || parser->sequence_column)
        TRY(follow_sequence(parser, &fields));
    return add_token(parser, &fields);
}

static Status read_lines(Parser *parser, Input *input) {
    for (;;) {
        Slice line;
        TRY(input_line(input, &line));
        if (!line.data)
            break;
        parser->line = input_line_number(input);
        TRY(add_line(parser, line));
    }
    TRY(end_sentence(parser));
    if (!parser->predictions->pairs.size)
        return fail_at(parser->predictions->path, 0,
                       "there are no tokens; give a token a line, with the gold and the predicted tag last");
    return buffer_status(&parser->predictions->words);
}

Status predictions_read(const char *path, const char *encoding, const ScoreOptions *options, bool keeps_words,
                        Predictions *predictions) {
    *predictions = (Predictions){.path = path};
    Input *input;
    TRY(input_open(path, encoding, &input));
    Parser parser = {.predictions = predictions,
                     .delimiter = delimiter_of(options->delimiter),
                     .outside = slice_of(options->outside ? options->outside : ""),
                     .sequence = options->sequence,
                     .keeps_words = keeps_words,
                     .has_csv_name = format_by_name(input_name(input)) == FORMAT_CSV};
    if (options->sequence)
        number_parse_whole(slice_of(options->sequence), &parser.sequence_column);
    Status status = read_lines(&parser, input);
    for (int column = 0; column < COLUMN_COUNT; column++)
        buffer_free(&parser.tokens[column]);
    cells_free(&parser.csv);
    buffer_free(&parser.cells);
    buffer_free(&parser.name);
    input_close(input);
    return status;
}

void predictions_free(Predictions *predictions) {
    string_table_free(&predictions->tags);
    buffer_free(&predictions->pairs);
    buffer_free(&predictions->sentences);
    buffer_free(&predictions->words);
    buffer_free(&predictions->names);
    for (int column = 0; column < COLUMN_COUNT; column++)
        scheme_survey_free(&predictions->surveys[column]);
}
