/* Running text, a paragraph to a record. */
#include "base/unicode.h"
#include "text/running/running.h"

/* A longer paragraph is cut into parts. They are small where the text allows, so that all threads get some.
 */
enum { LONGEST_PARAGRAPH = 16 << 20, PART = 128 << 10, SENTENCE_SEARCH = 4 << 10 };

/* So is one of too many tokens. These bytes cannot hold too many, were each a sentence. */
enum { LONGEST_DENSE_PART = MOST_RECORD_TOKENS / 2 };

typedef struct {
    Buffer held;         /* blank lines, or a paragraph with its line ends and the blank line after it */
    size_t given;        /* the bytes before this are in documents already */
    size_t text_end;     /* where the paragraph's last line ends, so far */
    size_t unbroken_end; /* there is no line end from `given` up to here */
    size_t line, offset; /* of the byte at `given` */
    bool is_open;        /* the paragraph's end has not been read */
    bool is_long, is_dense;
    bool is_inside_line;
} Paragraphs;

static bool is_blank(const Paragraphs *state, Slice piece) {
    return !state->is_inside_line && piece.size < PART && unicode_trim(piece).size == 0;
}

static Status hold(Paragraphs *state, const Input *input, Slice piece) {
    size_t end_size = input_line_end(input).size;
    state->is_inside_line = end_size == 0;
    buffer_add(&state->held, piece.data, piece.size + end_size);
    return buffer_status(&state->held);
}

/* Holds blank lines until a paragraph starts, the input ends, or they are many. */
static Status read_blank_lines(Reader *reader, Paragraphs *state) {
    state->held.size = state->given = state->text_end = state->unbroken_end = 0;
    state->is_long = state->is_dense = false;
    while (state->held.size < PART) {
        Slice piece;
        TRY(input_line_piece(reader->input, PART, &piece));
        if (!piece.data)
            break;
        if (!is_blank(state, piece)) {
            state->is_open = true;
            state->line = input_line_number(reader->input);
            input_unread_line(reader->input);
            break;
        }
        TRY(hold(state, reader->input, piece));
    }
    return TAGLINE_OK;
}

/* Holds the rest of the paragraph, or more than a record may take. */
static Status read_lines(Reader *reader, Paragraphs *state) {
    if (state->given > state->held.size / 2 && state->is_long) {
        memmove(state->held.data, state->held.data + state->given, state->held.size -= state->given);
        state->text_end -= state->given;
        state->unbroken_end -= MIN(state->unbroken_end, state->given);
        state->given = 0;
    }
    while (state->is_open && state->text_end <= state->given + LONGEST_PARAGRAPH) {
        Slice piece;
        TRY(input_line_piece(reader->input, PART, &piece));
        state->is_open = piece.data && !is_blank(state, piece);
        if (state->is_open)
            state->text_end = state->held.size + piece.size;
        if (piece.data)
            TRY(hold(state, reader->input, piece));
    }
    return TAGLINE_OK;
}

/* The first such byte after `from`, else the last one from `least` on, else 0. */
static size_t find_near(Slice text, size_t least, size_t from, bool (*is_wanted)(char)) {
    for (size_t at = MAX(least, from); at < text.size; at++)
        if (is_wanted(text.data[at]))
            return at;
    for (size_t at = MIN(from, text.size); at-- > least;)
        if (is_wanted(text.data[at]))
            return at;
    return 0;
}

/* The size of the next part of a long paragraph, or 0 if all the rest makes one. */
static size_t find_cut(Paragraphs *state, Slice rest) {
    if (!state->is_long || rest.size <= PART)
        return 0;
    size_t longest = state->is_dense ? LONGEST_DENSE_PART : LONGEST_PARAGRAPH;
    Slice allowed = slice_between(rest, 0, MIN(rest.size, longest));
    size_t cut = find_near(allowed, MAX(state->unbroken_end, state->given) - state->given, PART, is_line_end);
    while (cut && is_line_end(rest.data[cut - 1]))
        cut--;
    if (cut)
        return cut;
    state->unbroken_end = state->given + allowed.size;
    if (allowed.size > PART + SENTENCE_SEARCH) {
        const char *stop = memmem(rest.data + PART, SENTENCE_SEARCH, ". ", 2);
        if (stop)
            return (size_t)(stop + 1 - rest.data);
    }
    if ((cut = find_near(allowed, 0, PART, is_space_or_tab)) || allowed.size == rest.size)
        return cut;
    for (cut = allowed.size; cut > allowed.size - 3 && unicode_is_continuation(rest.data[cut]);)
        cut--;
    return cut;
}

static size_t count_line_ends(Slice text) {
    size_t feeds = 0, returns = 0;
    for (size_t at = 0; at < text.size; at++) {
        feeds += text.data[at] == '\n';
        returns += text.data[at] == '\r';
    }
    return feeds ? feeds : returns;
}

static Slice give(const Reader *reader, Paragraphs *state, size_t size, Arena *arena) {
    Slice bytes = slice_between(buffer_slice(&state->held), state->given, state->given + size);
    state->given += size;
    state->offset += offsets_count(bytes, reader->job.options->offsets);
    if (state->is_long)
        state->line += count_line_ends(bytes);
    return arena_copy(arena, bytes);
}

static Status give_record(const Reader *reader, Paragraphs *state, Arena *arena, Record *record) {
    Slice rest = slice_between(buffer_slice(&state->held), state->given, state->text_end);
    state->is_long |= rest.size > LONGEST_PARAGRAPH;
    size_t size = find_cut(state, rest);
    if (reader_is_too_much(reader, slice_between(rest, 0, size ? size : rest.size))) {
        state->is_long = state->is_dense = true;
        size = find_cut(state, rest);
    }
    size_t next = size;
    if (!size) {
        size = rest.size;
        next = state->held.size - state->given;
    } else if (is_space_or_tab(rest.data[size])) {
        next++;
    } else {
        while (next < rest.size && is_line_end(rest.data[next]))
            next++;
    }
    size_t bom = input_has_bom(reader->input)
                     ? offsets_count(slice_of(BYTE_ORDER_MARK), reader->job.options->offsets)
                     : 0;
    *record = (Record){.line = state->line, .offset = bom + state->offset, .has_offset = true};
    Slice bytes = give(reader, state, next, arena);
    TRY(arena_status(arena));
    record->after = slice_between(bytes, size, next);
    return record_take_text(reader, slice_between(bytes, 0, size), record);
}

static Status next_paragraph(Reader *reader, Arena *arena, Document *document, bool *done) {
    Paragraphs *state = reader->state;
    if (!state->is_open && state->given == state->held.size) {
        TRY(read_blank_lines(reader, state));
        document->blank_lines = give(reader, state, state->held.size, arena);
        *done = !state->is_open && state->held.size == 0;
        if (!state->is_open)
            return arena_status(arena);
    }
    TRY(read_lines(reader, state));
    if (!(document->records = ARENA_ARRAY(arena, Record, 1)))
        return fail_memory();
    document->record_count = 1;
    return give_record(reader, state, arena, document->records);
}

static void close_paragraphs(void *state) {
    buffer_free(&((Paragraphs *)state)->held);
}

const FormatReader TEXT_READER = {sizeof(Paragraphs), next_paragraph, close_paragraphs, nullptr};
