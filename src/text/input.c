#include "text/input.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

#include "base/unicode.h"
#include "text/source.h"

enum { CHUNK = 64 << 10, MOST_BYTES_DECODED = 4 /* of UTF-8, from one byte of most encodings */ };

struct Input {
    Source source;
    WaitHook before_waiting;

    const char *encoding; /* Null without a decoder */
    iconv_t decoder;
    Buffer undecoded;
    SavedError fault; /* that looking ahead met */

    Buffer text;
    size_t at;           /* the first unread byte */
    size_t lf_at, cr_at; /* there is none from `at` up to here, so no byte is searched twice */
    size_t line_at;      /* where the latest line starts */
    size_t line_end_size;
    size_t line_number;
    bool continues_line; /* the latest line was the rest of one */
    bool has_started, has_ended, has_bom;
};

static Status open_decoder(Input *input, const char *encoding) {
    if (!encoding || slice_is_caseless(slice_of(encoding), "utf-8"))
        return TAGLINE_OK;
    input->decoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)input->decoder == -1)
        return errno == ENOMEM ? fail_memory()
                               : fail(TAGLINE_ERROR_USAGE,
                                      "there is no encoding '%.60s'; give a name that `iconv -l` lists, such "
                                      "as latin1, cp1252 or utf-16",
                                      encoding);
    input->encoding = encoding;
    return TAGLINE_OK;
}

Status input_open(const char *path, const char *encoding, Input **input) {
    if (!(*input = malloc(sizeof **input)))
        return fail_memory();
    **input = (Input){.source.descriptor = -1};
    Status status = open_decoder(*input, encoding);
    if (status == TAGLINE_OK)
        status = source_open(&(*input)->source, path);
    if (status != TAGLINE_OK) {
        input_close(*input);
        *input = nullptr;
    }
    return status;
}

Status input_open_bytes(const char *name, Slice bytes, Input **input) {
    if (!(*input = malloc(sizeof **input)))
        return fail_memory();
    **input = (Input){.source = {.path = name, .descriptor = -1, .name = buffer_borrow(slice_of(name))},
                      .text = buffer_borrow(bytes),
                      .has_ended = true};
    return TAGLINE_OK;
}

static Slice unread(const Input *input) {
    return slice_between(buffer_slice(&input->text), input->at, input->text.size);
}

static void drop_front(Buffer *buffer, size_t size) {
    if (size)
        memmove(buffer->data, buffer->data + size, buffer->size -= size);
}

static Status read_chunk(Input *input, Buffer *into) {
    if (input->before_waiting.call && source_is_dry(&input->source))
        TRY(input->before_waiting.call(input->before_waiting.context));
    char *room = buffer_extend(into, CHUNK);
    if (!room)
        return fail_memory();
    size_t size = CHUNK;
    into->size -= CHUNK;
    TRY(source_read(&input->source, room, &size));
    into->size += size;
    input->has_ended = size == 0;
    return TAGLINE_OK;
}

static Status fail_to_decode(const Input *input) {
    size_t line = input->line_number;
    for (Slice rest = unread(input); rest.data; line++)
        slice_cut(&rest, '\n');
    return fail_at(input->source.path, line,
                   "these bytes are not %.60s; name the file's encoding with --encoding", input->encoding);
}

/* A character that the chunk's end cuts waits for the next. At the end, the decoder gives what it held back.
 */
static Status decode(Input *input) {
    char *from = input->undecoded.data;
    size_t left = input->undecoded.size;
    int fault;
    do {
        size_t room = MOST_BYTES_DECODED * left + 64;
        char *to = buffer_extend(&input->text, room);
        if (!to)
            return fail_memory();
        fault = iconv(input->decoder, left || !input->has_ended ? &from : nullptr, &left, &to, &room) ==
                        (size_t)-1
                    ? errno
                    : 0;
        input->text.size -= room;
    } while (fault == E2BIG);
    drop_front(&input->undecoded, input->undecoded.size - left);
    return fault == EILSEQ || (fault && input->has_ended) ? fail_to_decode(input) : TAGLINE_OK;
}

static Status read_more(Input *input) {
    TRY(error_restore(&input->fault));
    drop_front(&input->text, input->at);
    input->lf_at -= MIN(input->lf_at, input->at);
    input->cr_at -= MIN(input->cr_at, input->at);
    input->at = 0;
    TRY(read_chunk(input, input->encoding ? &input->undecoded : &input->text));
    return input->encoding ? decode(input) : TAGLINE_OK;
}

static Status hold(Input *input, size_t size) {
    while (input->text.size - input->at < size && !input->has_ended)
        TRY(read_more(input));
    return TAGLINE_OK;
}

static Status pass_bom(Input *input) {
    if (input->has_started)
        return TAGLINE_OK;
    input->has_started = true;
    TRY(hold(input, 1));
    if (slice_starts_with(unread(input), "\xEF"))
        TRY(hold(input, strlen(BYTE_ORDER_MARK)));
    input->has_bom = slice_starts_with(unread(input), BYTE_ORDER_MARK);
    input->at += input->has_bom ? strlen(BYTE_ORDER_MARK) : 0;
    return TAGLINE_OK;
}

/* The place of the first unread `byte`, or the size of the text. */
static size_t find(const Input *input, char byte, size_t *searched) {
    size_t from = MAX(input->at, *searched), size = input->text.size;
    const char *found = from < size ? memchr(input->text.data + from, byte, size - from) : nullptr;
    return *searched = found ? (size_t)(found - input->text.data) : size;
}

static size_t bytes_before_line_end(Input *input) {
    size_t lf = find(input, '\n', &input->lf_at), cr = find(input, '\r', &input->cr_at);
    return MIN(lf, cr) - input->at;
}

/* Besides LF, CRLF and CR there is CR CR LF, which is CRLF written through a text stream on Windows. */
Status input_peek_line_end(Input *input, size_t after, size_t *size) {
    for (*size = 1; *size <= 3; ++*size) {
        TRY(hold(input, after + *size));
        Slice rest = unread(input);
        char byte = after + *size <= rest.size ? rest.data[after + *size - 1] : '\0';
        if (byte == '\n')
            return TAGLINE_OK;
        if (byte != '\r')
            break;
    }
    *size = *size > 1;
    return TAGLINE_OK;
}

Status input_line_piece(Input *input, size_t limit, Slice *piece) {
    TRY(pass_bom(input));
    size_t size, end_size = 0;
    while ((size = bytes_before_line_end(input)) == unread(input).size && size <= limit && !input->has_ended)
        TRY(read_more(input));
    if (size <= limit)
        TRY(input_peek_line_end(input, size, &end_size));
    size = MIN(size, limit);
    *piece = size + end_size ? (Slice){unread(input).data, size} : (Slice){};
    input->continues_line = !piece->data || (input->line_number && !input->line_end_size);
    input->line_number += !input->continues_line;
    input->line_at = input->at;
    input->line_end_size = end_size;
    input->at += size + end_size;
    return TAGLINE_OK;
}

Status input_line(Input *input, Slice *line) {
    TRY(input_line_piece(input, LONGEST_LINE + 1, line));
    if (line->size > LONGEST_LINE)
        return fail_at(input->source.path, input->line_number,
                       "this line is longer than %d MB; split it, or check the format", LONGEST_LINE >> 20);
    return TAGLINE_OK;
}

Slice input_line_end(const Input *input) {
    return slice_between(buffer_slice(&input->text), input->at - input->line_end_size, input->at);
}

void input_unread_line(Input *input) {
    input->at = input->line_at;
    input->line_number -= !input->continues_line;
    input->line_end_size = !input->continues_line; /* all that matters is whether the line before had ended */
}

size_t input_line_number(const Input *input) {
    return input->line_number;
}

Status input_peek(Input *input, size_t size, Slice *bytes) {
    TRY(pass_bom(input));
    TRY(hold(input, size));
    *bytes = unread(input);
    return TAGLINE_OK;
}

void input_skip(Input *input, size_t size) {
    input->at += size;
}

Slice input_look_ahead(Input *input, size_t size) {
    while (unread(input).size < size && !input->has_ended && input->fault.status == TAGLINE_OK &&
           !source_is_dry(&input->source)) {
        size_t held = unread(input).size;
        Status status = read_more(input);
        if (status != TAGLINE_OK) {
            error_save(&input->fault, status);
            input->text.size = held;
            input->has_ended = false;
        }
    }
    return slice_between(unread(input), 0, MIN(size, unread(input).size));
}

Status input_hand_over(Input *input, Slice copy, size_t lines, Input **other) {
    TRY(input_open_bytes(input->source.path, copy, other));
    (*other)->has_started = true;
    (*other)->has_bom = input->has_bom;
    (*other)->line_number = input->line_number;
    (*other)->line_end_size = input->line_end_size = 1; /* as in input_unread_line() */
    input->line_number += lines;
    input->at += copy.size;
    return TAGLINE_OK;
}

/* Runs that are short enough to be counted in bytes let the compiler use whole vectors. */
PlainLines count_plain_lines(Slice text) {
    enum { RUN = 192 };
    PlainLines lines = {text.size && text.data[0] == '\n', false};
    for (size_t start = 1; start < text.size; start += RUN) {
        unsigned char feeds = 0, others = 0;
        for (size_t at = start, end = MIN(start + RUN, text.size); at < end; at++) {
            feeds = (unsigned char)(feeds + (text.data[at] == '\n'));
            others |= (text.data[at - 1] == '\r') & (text.data[at] != '\n');
        }
        lines.count += feeds;
        lines.has_other_ends |= others;
    }
    return lines;
}

bool input_has_bom(const Input *input) {
    return input->has_bom;
}

Slice input_name(const Input *input) {
    return buffer_slice(&input->source.name);
}

bool input_is_stream(const Input *input) {
    return input->source.is_stream;
}

void input_before_waiting(Input *input, WaitHook hook) {
    input->before_waiting = hook;
}

void input_close(Input *input) {
    if (!input)
        return;
    if (input->encoding)
        iconv_close(input->decoder);
    source_close(&input->source);
    buffer_free(&input->undecoded);
    buffer_free(&input->text);
    free(input);
}
