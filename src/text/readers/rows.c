#include "text/readers/rows.h"

#include "base/unicode.h"

ParsedRow rows_comment(Slice line) {
    slice_cut(&line, '#');
    return (ParsedRow){.kind = ROW_OTHER,
                       .starts_document = slice_starts_with(without_padding(line), NEW_DOCUMENT)};
}

static Status parse_row(Reader *reader, RowReader *rows) {
    rows->row = (ParsedRow){.kind = ROW_TOKEN};
    Status text = reader_check_text(reader, rows->line, rows->line_number);
    if (text != TAGLINE_OK) {
        /* Parsed only to learn which sentence it spoils. */
        SavedError saved;
        error_save(&saved, text);
        Status parsed = rows->parse(reader, without_bom(rows->line), &rows->row);
        return parsed == TAGLINE_OK || parsed == TAGLINE_ERROR_DATA ? error_restore(&saved) : parsed;
    }
    TRY(rows->parse(reader, without_bom(rows->line), &rows->row));
    return buffer_status(&rows->joined_tag);
}

/* The line's data is null at the end. */
static Status next_row(Reader *reader, RowReader *rows) {
    if (rows->is_held) {
        rows->is_held = false;
        return TAGLINE_OK;
    }
    TRY(input_line(reader->input, &rows->line));
    rows->line_number = input_line_number(reader->input);
    rows->is_bad = false;
    return rows->line.data ? reader_forgive(reader, parse_row(reader, rows), &rows->is_bad) : TAGLINE_OK;
}

static void add_row(const Reader *reader, const RowReader *rows, Draft *draft) {
    const ParsedRow *row = &rows->row;
    if (reader->keeps_rows) {
        Slice end = input_line_end(reader->input);
        Place text = draft_keep(draft, rows->line);
        draft_keep(draft, end);
        BUFFER_PUSH(&draft->rows, DraftRow,
                    {text, rows->is_bad ? ROW_SKIPPED : row->kind, (uint32_t)end.size});
    }
    if (row->kind != ROW_TOKEN)
        return;
    if (!draft->record.line) {
        draft->record.line = rows->line_number;
        draft->name = draft_keep(draft, row->sequence);
    }
    draft->record.is_skipped |= rows->is_bad;
    if (draft->record.is_skipped)
        return;
    Place word = draft_keep(draft, row->word);
    BUFFER_PUSH(&draft->tokens, DraftToken, {word, draft_keep(draft, row->tag), rows->line_number});
    if (row->step)
        draft_add_step(draft, row->step);
    if (row->is_attached)
        BUFFER_PUSH(&draft->attached, size_t, BUFFER_COUNT(&draft->tokens, DraftToken) - 1);
}

/* A draft is a sentence with the rows above it and the blank line below. A document's mark is a draft of its
 * own, so that the document before it is complete without waiting for more. */
static Status draft_rows(Reader *reader, Draft *draft, bool *done) {
    RowReader *rows = reader->state;
    const ParsedRow *row = &rows->row;
    draft->standing = rows->is_in_document ? JOINS_DOCUMENT : STANDS_ALONE;
    for (bool is_first = true;; is_first = false) {
        rows->is_in_sentence = draft->record.line > 0;
        TRY(next_row(reader, rows));
        *done = is_first && !rows->line.data;
        rows->is_held =
            rows->line.data && rows->is_in_sentence && (row->starts_sentence || row->starts_document);
        if (!rows->line.data || rows->is_held)
            break;
        add_row(reader, rows, draft);
        TRY(draft_check(draft, reader));
        if (row->starts_document) {
            draft->standing = STARTS_DOCUMENT;
            rows->is_in_document = true;
        }
        if (row->kind == ROW_BLANK || (row->starts_document && row->kind != ROW_TOKEN))
            break;
    }
    if (draft->record.is_skipped)
        draft_skip(draft);
    return TAGLINE_OK;
}

Status rows_next(Reader *reader, Arena *arena, Document *document, bool *done) {
    RowReader *rows = reader->state;
    return gather_document(&rows->gatherer, draft_rows, reader, arena, document, done);
}

void rows_close(void *state) {
    RowReader *rows = state;
    cells_free(&rows->cells);
    buffer_free(&rows->joined_tag);
    step_free(&rows->step);
    gatherer_free(&rows->gatherer);
}
