#include "text/readers/draft.h"

#include "text/readers/figures.h"

/* Bounds a piece whose tokens cannot be counted, as they have not been split yet, or were skipped. */
enum { PIECE_BYTES = 4 << 20 };

void step_clear(Step *step) {
    step->numbers.size = step->symbols.size = step->bytes.size = 0;
}

void step_add_symbol(Step *step, Slice symbol) {
    BUFFER_PUSH(&step->symbols, Place, {(uint32_t)step->bytes.size, (uint32_t)symbol.size});
    buffer_add_slice(&step->bytes, symbol);
}

void step_add_pair(Step *step, Slice name, Slice value) {
    char number[NUMBER_ROOM];
    value = figure_shorten_whole(value, number);
    /* pandas writes True, spreadsheets TRUE and JSON true. */
    if (slice_is_caseless(value, "true") || slice_is_caseless(value, "false"))
        value = slice_of(ascii_lower(value.data[0]) == 't' ? "true" : "false");
    BUFFER_PUSH(&step->symbols, Place, {(uint32_t)step->bytes.size, (uint32_t)(name.size + 1 + value.size)});
    buffer_add_slice(&step->bytes, name);
    buffer_add_char(&step->bytes, '=');
    buffer_add_slice(&step->bytes, value);
}

Status step_status(const Step *step) {
    return step->numbers.failed || step->symbols.failed || step->bytes.failed ? fail_memory() : TAGLINE_OK;
}

void step_free(Step *step) {
    buffer_free(&step->numbers);
    buffer_free(&step->symbols);
    buffer_free(&step->bytes);
}

void draft_add_step(Draft *draft, const Step *step) {
    uint32_t start = draft_keep(draft, buffer_slice(&step->bytes)).start;
    for (size_t i = 0; i < BUFFER_COUNT(&step->symbols, Place); i++) {
        Place symbol = BUFFER_ITEMS(&step->symbols, const Place)[i];
        BUFFER_PUSH(&draft->symbols, Place, {start + symbol.start, symbol.size});
    }
    buffer_add_slice(&draft->numbers, buffer_slice(&step->numbers));
    BUFFER_PUSH(&draft->steps, uint32_t, (uint32_t)BUFFER_COUNT(&draft->symbols, Place));
}

static Status check_sequence(const Draft *draft, const Reader *reader) {
    size_t bytes = MAX(draft->numbers.size, draft->bytes.size + draft->symbols.size);
    if (BUFFER_COUNT(&draft->tokens, DraftToken) <= MOST_RECORD_TOKENS && bytes >> 30 < LARGEST_SEQUENCE_GB)
        return TAGLINE_OK;
    return fail_at(reader->path, draft->record.line,
                   "this sequence has more than %d steps or %d GB; divide it into shorter ones",
                   MOST_RECORD_TOKENS, LARGEST_SEQUENCE_GB);
}

Status draft_check(const Draft *draft, const Reader *reader) {
    if (draft->bytes.failed || draft->tokens.failed || draft->rows.failed || draft->spans.failed ||
        draft->attached.failed || draft->numbers.failed || draft->symbols.failed || draft->steps.failed)
        return fail_memory();
    if (draft->steps.size || (draft->record.is_skipped && reader_wants_features(reader)))
        return check_sequence(draft, reader);
    if (BUFFER_COUNT(&draft->tokens, DraftToken) > MOST_RECORD_TOKENS ||
        draft->bytes.size + draft->rows.size > LARGEST_RECORD)
        return fail_at(reader->path, draft->record.line,
                       "this sentence has more than %d tokens or %d MB; divide it into shorter ones",
                       MOST_RECORD_TOKENS, LARGEST_RECORD >> 20);
    return TAGLINE_OK;
}

static void drop_tokens(Draft *draft) {
    draft->tokens.size = draft->spans.size = draft->attached.size = 0;
    draft->numbers.size = draft->symbols.size = draft->steps.size = 0;
}

void draft_skip(Draft *draft) {
    draft->record = (Record){.line = draft->record.line, .is_skipped = true};
    drop_tokens(draft);
    draft->name = draft->other_keys = draft->id = (Place){};
    draft->has_text = false;
    DraftRow *rows = BUFFER_ITEMS(&draft->rows, DraftRow);
    for (size_t i = 0; i < BUFFER_COUNT(&draft->rows, DraftRow); i++)
        if (rows[i].kind == ROW_TOKEN)
            rows[i].kind = ROW_SKIPPED;
}

static void draft_clear(Draft *draft) {
    *draft = (Draft){.bytes = draft->bytes,
                     .tokens = draft->tokens,
                     .rows = draft->rows,
                     .spans = draft->spans,
                     .attached = draft->attached,
                     .numbers = draft->numbers,
                     .symbols = draft->symbols,
                     .steps = draft->steps};
    draft->bytes.size = draft->rows.size = 0;
    drop_tokens(draft);
}

/* Each of these moves a part of the draft into the document. `bytes` is the arena's copy of its bytes. */

static void take_features(Draft *draft, Slice bytes, Token *tokens, Arena *arena) {
    size_t count = BUFFER_COUNT(&draft->steps, uint32_t), symbol_count = BUFFER_COUNT(&draft->symbols, Place);
    size_t width = BUFFER_COUNT(&draft->numbers, float) / count;
    const float *numbers = arena_take(arena, &draft->numbers);
    Slice *symbols = ARENA_ARRAY(arena, Slice, symbol_count);
    Features *features = ARENA_ARRAY(arena, Features, count);
    if (arena->failed)
        return;
    for (size_t i = 0; i < symbol_count; i++)
        symbols[i] = place_in(bytes, BUFFER_ITEMS(&draft->symbols, const Place)[i]);
    for (size_t t = 0, start = 0; t < count; t++) {
        size_t end = BUFFER_ITEMS(&draft->steps, const uint32_t)[t];
        features[t] = (Features){width ? numbers + t * width : nullptr, symbols + start, end - start};
        tokens[t].features = &features[t];
        start = end;
    }
}

static void take_sentence(Gatherer *gatherer, Slice bytes, Arena *arena) {
    const DraftToken *drafted = BUFFER_ITEMS(&gatherer->draft.tokens, const DraftToken);
    size_t count = BUFFER_COUNT(&gatherer->draft.tokens, DraftToken);
    Token *tokens = ARENA_ARRAY(arena, Token, count);
    for (size_t t = 0; tokens && t < count; t++)
        tokens[t] = (Token){.word = place_in(bytes, drafted[t].word),
                            .tag = place_in(bytes, drafted[t].tag),
                            .line = drafted[t].line};
    if (tokens && gatherer->draft.steps.size)
        take_features(&gatherer->draft, bytes, tokens, arena);
    const Buffer *attached = &gatherer->draft.attached;
    bool *is_attached = attached->size ? ARENA_ZEROS(arena, bool, count) : nullptr;
    for (size_t i = 0; is_attached && i < BUFFER_COUNT(attached, size_t); i++)
        is_attached[BUFFER_ITEMS(attached, const size_t)[i]] = true;
    BUFFER_PUSH(&gatherer->sentences, Sentence,
                {.tokens = tokens, .token_count = count, .is_attached = is_attached});
}

static void take_record(Gatherer *gatherer, Slice bytes, Arena *arena) {
    const Draft *draft = &gatherer->draft;
    Record record = draft->record;
    record.text = draft->has_text ? place_in(bytes, draft->text) : (Slice){};
    record.name = place_in(bytes, draft->name);
    record.other_keys = place_in(bytes, draft->other_keys);
    record.id = place_in(bytes, draft->id);
    record.first_sentence = BUFFER_COUNT(&gatherer->sentences, Sentence);
    record.sentence_count = draft->tokens.size > 0;
    if (record.sentence_count)
        take_sentence(gatherer, bytes, arena);

    const DraftSpan *drafted = BUFFER_ITEMS(&draft->spans, const DraftSpan);
    record.span_count = BUFFER_COUNT(&draft->spans, DraftSpan);
    record.spans = record.span_count ? ARENA_ARRAY(arena, TextSpan, record.span_count) : nullptr;
    for (size_t i = 0; record.spans && i < record.span_count; i++)
        record.spans[i] = (TextSpan){drafted[i].start, drafted[i].end, place_in(bytes, drafted[i].label)};
    buffer_add(&gatherer->records, &record, sizeof record);
}

static void take_rows(Gatherer *gatherer, Slice bytes) {
    const DraftRow *drafted = BUFFER_ITEMS(&gatherer->draft.rows, const DraftRow);
    for (size_t i = 0; i < BUFFER_COUNT(&gatherer->draft.rows, DraftRow); i++)
        BUFFER_PUSH(&gatherer->rows, Row,
                    {place_in(bytes, drafted[i].text), drafted[i].kind, drafted[i].end_size});
}

static Status take_draft(Gatherer *gatherer, Arena *arena) {
    Slice bytes = {nullptr, gatherer->draft.bytes.size};
    buffer_add_char(&gatherer->draft.bytes, '\0');
    bytes.data = arena_take(arena, &gatherer->draft.bytes);
    TRY(arena_status(arena));
    if (gatherer->draft.record.line)
        take_record(gatherer, bytes, arena);
    take_rows(gatherer, bytes);
    return TAGLINE_OK;
}

static Status finish_document(Gatherer *gatherer, Arena *arena, Document *document) {
    document->sentence_count = BUFFER_COUNT(&gatherer->sentences, Sentence);
    document->record_count = BUFFER_COUNT(&gatherer->records, Record);
    document->row_count = BUFFER_COUNT(&gatherer->rows, Row);
    document->sentences = arena_take(arena, &gatherer->sentences);
    document->records = arena_take(arena, &gatherer->records);
    document->rows = arena_take(arena, &gatherer->rows);
    return arena_status(arena);
}

Status gather_document(Gatherer *gatherer, Drafter drafter, Reader *reader, Arena *arena, Document *document,
                       bool *done) {
    Draft *draft = &gatherer->draft;
    size_t tokens = 0, bytes = 0;
    for (bool is_first = true;; is_first = false) {
        if (!gatherer->is_held) {
            bool has_ended = false;
            draft_clear(draft);
            TRY(drafter(reader, draft, &has_ended));
            TRY(draft_check(draft, reader));
            *done = has_ended && is_first;
            if (has_ended)
                break;
        }
        size_t more = BUFFER_COUNT(&draft->tokens, DraftToken);
        bool is_full = !reader->job.needs_labels &&
                       ((tokens && more && tokens + more > BLOCK_TOKENS) || bytes > PIECE_BYTES);
        gatherer->is_held = !is_first && (draft->standing != JOINS_DOCUMENT || is_full);
        if (gatherer->is_held)
            break;
        tokens += more;
        bytes += draft->bytes.size + sizeof(Record);
        TRY(take_draft(gatherer, arena));
        document->is_marked = draft->standing != STANDS_ALONE;
        if (!document->is_marked)
            break;
    }
    return finish_document(gatherer, arena, document);
}

void gatherer_free(Gatherer *gatherer) {
    Buffer *buffers[] = {
        &gatherer->draft.bytes,    &gatherer->draft.tokens,  &gatherer->draft.rows,    &gatherer->draft.spans,
        &gatherer->draft.attached, &gatherer->draft.numbers, &gatherer->draft.symbols, &gatherer->draft.steps,
        &gatherer->sentences,      &gatherer->records,       &gatherer->rows};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
}
