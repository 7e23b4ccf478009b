#include "text/readers/sample.h"

#include "text/readers/figures.h"

/* Rows of features may be so long that these bytes would hold too few to tell numbers from symbols. */
enum { SAMPLE_BYTES = 64 << 10, ROWS_TO_LEARN_FROM = 200, ROWS_TO_FIND = 16, LARGEST_SAMPLE = 16 << 20 };

static bool is_enough(const Reader *reader, const Sample *sample, size_t bytes) {
    size_t rows = reader_learned_features(reader) ? ROWS_TO_LEARN_FROM : ROWS_TO_FIND;
    return bytes >=
           (reader_wants_features(reader) && sample_count(sample) < rows ? LARGEST_SAMPLE : SAMPLE_BYTES);
}

/* Finds the size of the line that starts at `start`, and of its line end. */
static Status peek_line(Input *input, size_t start, Slice *bytes, size_t *size, size_t *end_size) {
    size_t at = start;
    for (;; at++) {
        if (at + 1 > bytes->size)
            TRY(input_peek(input, at + 1, bytes));
        if (at == bytes->size || at - start > LONGEST_LINE || bytes->data[at] == '\n' ||
            bytes->data[at] == '\r')
            break;
    }
    *size = at - start;
    TRY(input_peek_line_end(input, at, end_size));
    return input_peek(input, 0, bytes);
}

Status sample_take(const Reader *reader, Sample *sample) {
    bool is_brief = input_is_stream(reader->input) && !reader->job.needs_labels, follows_blank = false;
    Slice bytes = {};
    Buffer starts = {};
    Status status = TAGLINE_OK;
    size_t at = 0;
    for (size_t number = 1, size, end_size = 1; end_size && !is_enough(reader, sample, at);
         number++, at += size + end_size) {
        if ((status = peek_line(reader->input, at, &bytes, &size, &end_size)) != TAGLINE_OK)
            break;
        Slice text = without_padding(slice_between(bytes, at, at + size));
        bool is_blank = text.size == 0 || is_document_start(text);
        if (is_blank && is_brief && sample->has_plain_line)
            break;
        if (!is_blank) {
            BUFFER_PUSH(&starts, size_t, at);
            BUFFER_PUSH(&sample->lines, SampleLine, {{nullptr, size}, number, follows_blank});
            sample->has_plain_line |= bytes.data[at] != '#';
        }
        follows_blank = is_blank;
    }
    if (status == TAGLINE_OK && (starts.failed || sample->lines.failed))
        status = fail_memory();
    /* Only now do the bytes stay where they are. */
    for (size_t i = 0; status == TAGLINE_OK && i < BUFFER_COUNT(&starts, size_t); i++)
        BUFFER_ITEMS(&sample->lines, SampleLine)[i].text.data = bytes.data + BUFFER_ITEMS(&starts, size_t)[i];
    sample->text = (Slice){bytes.data, at};
    buffer_free(&starts);
    return status;
}

/* The share of the lines that have the byte, not counting padding. */
static double share_with(const Sample *sample, char byte) {
    size_t lines = 0, found = 0;
    for (size_t i = 0; i < sample_count(sample); i++)
        if (sample_counts(sample, i)) {
            lines++;
            found += slice_has(without_padding(sample_at(sample, i)->text), byte);
        }
    return lines ? (double)found / (double)lines : 0;
}

/* The first of `separators` that the most lines have, if at least `least` of them do. */
static char commonest(const Sample *sample, const char *separators, double least, char otherwise) {
    char best = otherwise;
    for (double best_share = 0; *separators; separators++) {
        double share = share_with(sample, *separators);
        if (share >= least && share > best_share) {
            best = *separators;
            best_share = share;
        }
    }
    return best;
}

/* As R and some spreadsheets write it: "Ada" "B-PER". */
static bool is_all_quoted(const Sample *sample, char separator) {
    char between[] = {separator, '"'};
    for (size_t i = 0; i < sample_count(sample); i++) {
        Slice text = without_padding(sample_at(sample, i)->text);
        bool is_quoted = text.data[text.size - 1] == '"' && memmem(text.data, text.size - 1, between, 2);
        if (sample_counts(sample, i) && !is_quoted && !slice_is(text, "\"\""))
            return false;
    }
    return sample_count(sample) > 0;
}

/* Whether every line has a comma that is no decimal mark, as no row of features between spaces has. */
static bool has_commas_between(const Sample *sample) {
    for (size_t i = 0; i < sample_count(sample); i++) {
        bool has_one = !sample_counts(sample, i);
        for (Slice rest = sample_at(sample, i)->text; rest.data && !has_one;) {
            Slice piece = slice_cut(&rest, ' ');
            has_one = piece.size > 1 && slice_has(piece, ',') && !figure_parse(piece, &(float){}, &(char){});
        }
        if (!has_one)
            return false;
    }
    return sample_count(sample) > 0;
}

Dialect sample_dialect(const Sample *sample, const Reader *reader) {
    if (reader->format == FORMAT_CSV)
        return (Dialect){commonest(sample, "\t;,|", 0.5, ','), true};
    char separator = commonest(sample, "\t", 0.5, ' ');
    if (separator == ' ' && reader_wants_features(reader))
        separator = commonest(sample, ";", 1, has_commas_between(sample) ? ',' : ' ');
    if (separator == ' ' && share_with(sample, ' ') < 0.5) {
        /* A first sentence is too little to tell a column of words with commas from two columns. */
        bool can_tell =
            reader->job.needs_labels || reader_wants_features(reader) || !input_is_stream(reader->input);
        separator = can_tell ? commonest(sample, ";,", 0.75, ' ') : ' ';
    }
    return (Dialect){separator, !is_space_or_tab(separator) || is_all_quoted(sample, separator)};
}
