/* Column, CSV and CoNLL-U files, written back with nothing changed but the predictions. */
#include "pipeline/writer.h"
#include "text/readers/figures.h"

/* The token that the next ROW_TOKEN holds. */
typedef struct {
    const Sentence *sentence;
    size_t at;
} Cursor;

static void advance(Cursor *cursor) {
    if (++cursor->at == cursor->sentence->token_count)
        *cursor = (Cursor){cursor->sentence + 1, 0};
}

/* What a row that is no token gets in the new column, or null for nothing. */
static const char *filler_for(const Row *row) {
    if (row->kind == ROW_DOCUMENT_START)
        return "O";
    if (row->kind == ROW_HEADER)
        return "predicted";
    return row->kind == ROW_SKIPPED && row->text.size ? "_" : nullptr;
}

/* In quotes if it needs them, and after an apostrophe if a spreadsheet would run it as a formula. */
static void add_csv_cell(Slice tag, char separator, Buffer *out) {
    bool is_quoted = slice_has(tag, separator) || slice_has(tag, '"');
    buffer_add_char(out, separator);
    buffer_add_string(out, is_quoted ? "\"" : "");
    if (tag.size > 1 && strchr("=+-@", tag.data[0]) && !figure_parse(tag, &(float){}, &(char){}))
        buffer_add_char(out, '\'');
    for (size_t i = 0; i < tag.size; i++)
        buffer_add(out, (char[]){tag.data[i], '"'}, 1 + (tag.data[i] == '"'));
    buffer_add_string(out, is_quoted ? "\"" : "");
}

static void add_tags(const Writer *writer, Cursor cursor, char separator, Buffer *out) {
    if (!writer->is_csv) {
        writer_add_tag_columns(writer, cursor.sentence, cursor.at, separator, out);
        return;
    }
    for (size_t rank = 0; rank < MAX(writer->n_best, 1); rank++)
        add_csv_cell(writer_tag_name(writer, cursor.sentence, cursor.at, rank), separator, out);
}

Status write_columns_back(const Writer *writer, Document *document, Arena *, Buffer *out) {
    Cursor cursor = {document->sentences, 0};
    buffer_add_slice(out, document->blank_lines);
    for (size_t r = 0; r < document->row_count; r++) {
        const Row *row = &document->rows[r];
        buffer_add_slice(out, row->text);
        if (row->kind == ROW_TOKEN) {
            add_tags(writer, cursor, document->separator, out);
            advance(&cursor);
        } else if (filler_for(row)) {
            for (size_t rank = 0; rank < MAX(writer->n_best, 1); rank++) {
                buffer_add_char(out, document->separator);
                buffer_add_string(out, filler_for(row));
                if (rank && row->kind == ROW_HEADER)
                    buffer_printf(out, "_%zu", rank + 1);
            }
        }
        buffer_add_slice(out, row_end(row));
    }
    return TAGLINE_OK;
}

Status write_conllu_back(const Writer *writer, Document *document, Arena *, Buffer *out) {
    Cursor cursor = {document->sentences, 0};
    buffer_add_slice(out, document->blank_lines);
    for (size_t r = 0; r < document->row_count; r++) {
        const Row *row = &document->rows[r];
        if (row->kind != ROW_TOKEN) {
            buffer_add(out, row->text.data, row->text.size + row->end_size);
            continue;
        }
        Slice tag = writer->names[cursor.sentence->paths->tags[cursor.at]], rest = row->text;
        for (int field = 0; rest.data; field++) {
            writer_add_conllu_field(writer, field, slice_cut(&rest, '\t'), tag, out);
            buffer_add_slice(out, rest.data ? slice_of("\t") : row_end(row));
        }
        advance(&cursor);
    }
    return TAGLINE_OK;
}
