/* Three steps, each on all threads: inputs become documents, their blocks are tagged, and they become
 * results.
 */
#include "pipeline/session.h"

#include "base/team.h"
#include "pipeline/session_input.h"
#include "pipeline/writer.h"
#include "text/blocks.h"

enum {
    BYTES_PER_THREAD = 8 << 10, /* a millisecond's work, which repays starting a thread */
    MOST_KEPT_BYTES = 8 << 20,  /* the memory of a larger call goes back to the system at the next */
};

struct SessionThread {
    Arena arena;
    Buffer spans; /* tagline_span[], of the result in the making */
    SavedError error;
};

typedef struct Call Call;

struct Call {
    Session *session;
    const tagline_input *inputs;
    Document *documents;
    tagline_result *results;
    size_t count;
    int threads;
    Status (*step)(const Call *call, size_t index, SessionThread *thread);
};

static Status list_labels(Session *session) {
    const TagSet *tags = &session->options.model->tags;
    Writer writer = {.tags = tags};
    TRY(writer_name_tags(&writer, &session->lasting));
    int32_t first_type = withheld_tag(tags) + 1;
    int32_t count = first_type + (tags->scheme == SCHEME_PLAIN ? 0 : string_table_count(&tags->labels));
    session->label_count = (size_t)count;
    session->labels = ARENA_ARRAY(&session->lasting, const char *, session->label_count);
    for (int32_t id = 0; session->labels && id < count; id++) {
        Slice name = id < first_type ? writer.names[id] : string_table_at(&tags->labels, id - first_type);
        session->labels[id] = arena_copy(&session->lasting, name).data;
    }
    return arena_status(&session->lasting);
}

Status session_open(Session *session, SessionOptions options) {
    options.threads = team_size_for(options.threads);
    options.tag.confidences = true;
    *session = (Session){.options = options, .tagger.lasting_threads = options.threads};
    session->threads = ARENA_ZEROS(&session->lasting, SessionThread, (size_t)options.threads);
    TRY(arena_status(&session->lasting));
    return list_labels(session);
}

static Status read_input(const Call *call, size_t index, SessionThread *thread) {
    return input_to_document(&call->inputs[index], index + 1, call->session->options.model, &thread->arena,
                             &call->documents[index]);
}

/* From documents to results */

static tagline_span public_span(const Session *session, const FoundSpan *found, int32_t label) {
    return (tagline_span){.text = {found->text.data, found->text.size},
                          .start = found->start,
                          .end = found->end,
                          .label = session->labels[label],
                          .label_index = label,
                          .confidence = MIN(found->confidence, 1)};
}

static void list_tokens(const Session *session, SpanWalk walk, tagline_span *tokens) {
    bool lacks_words = session->options.model->features.lacks_words;
    for (size_t s = 0, step = 0; s < walk.result->sentence_count; s++) {
        const Sentence *sentence = &walk.result->sentences[s];
        for (size_t t = 0; t < sentence->token_count; t++, step++) {
            FoundSpan token = {.text = sentence->tokens[t].word,
                               .confidence = sentence->paths->confidence[t]};
            token.start = lacks_words ? step : span_walk_offset(&walk, token.text.data);
            token.end = lacks_words ? step + 1 : span_walk_offset(&walk, token.text.data + token.text.size);
            tokens[step] = public_span(session, &token, sentence->paths->tags[t]);
        }
    }
}

/* The place among the session's labels of one of the TagSet's. */
static int32_t label_index(const TagSet *tags, int32_t label) {
    return tags->scheme == SCHEME_PLAIN ? label : withheld_tag(tags) + 1 + label;
}

static void list_segments(const Session *session, SegmentWalk walk, Buffer *spans) {
    for (Segment segment; segment_walk_next(&walk, &segment);) {
        FoundSpan span = {segment.start, segment.end, slice_of(""), .confidence = segment.confidence};
        BUFFER_PUSH(spans, tagline_span, public_span(session, &span, label_index(walk.tags, segment.label)));
    }
}

static void list_spans(const Session *session, SpanWalk walk, Buffer *spans) {
    for (FoundSpan span; span_walk_next(&walk, &span);) {
        int32_t type = string_table_find(&walk.tags->labels, span.label);
        BUFFER_PUSH(spans, tagline_span, public_span(session, &span, label_index(walk.tags, type)));
    }
}

static Status write_result(const Call *call, size_t index, SessionThread *thread) {
    const SessionOptions *options = &call->session->options;
    const tagline_input *input = &call->inputs[index];
    Document *document = &call->documents[index];
    if (options->min_confidence > 0)
        document_drop_unsure(document, &options->model->tags, &options->model->features,
                             options->min_confidence);
    Record record = {.sentence_count = document->sentence_count};
    if (options->model->features.lacks_words)
        record.text = slice_of("");
    else if (input_is_running_text(input))
        record.text = (Slice){input->text.data, input->text.size};
    Result result;
    TRY(result_of(document, &record, &thread->arena, &result));

    tagline_result *out = &call->results[index];
    *out = (tagline_result){.text = {result.text.data, result.text.size}};
    for (size_t s = 0; s < result.sentence_count; s++)
        out->token_count += result.sentences[s].token_count;
    tagline_span *tokens = ARENA_ARRAY(&thread->arena, tagline_span, out->token_count);
    if (!tokens)
        return fail_memory();
    SpanWalk walk = {.result = &result, .tags = &options->model->tags, .unit = options->offsets};
    list_tokens(call->session, walk, tokens);
    out->tokens = tokens;
    if (tagset_has_segments(walk.tags, &options->model->features)) {
        list_segments(call->session, (SegmentWalk){.result = &result, .tags = walk.tags}, &thread->spans);
        out->segment_count = BUFFER_COUNT(&thread->spans, tagline_span);
        out->segments = arena_take(&thread->arena, &thread->spans);
    } else {
        list_spans(call->session, walk, &thread->spans);
        out->span_count = BUFFER_COUNT(&thread->spans, tagline_span);
        out->spans = arena_take(&thread->arena, &thread->spans);
    }
    return arena_status(&thread->arena);
}

/* A call */

static void step_through_share(const Team *team, void *context) {
    const Call *call = context;
    SessionThread *thread = &call->session->threads[team->rank];
    size_t rank = (size_t)team->rank, size = (size_t)team->size;
    Status status = TAGLINE_OK;
    for (size_t i = call->count * rank / size; i < call->count * (rank + 1) / size && status == TAGLINE_OK;
         i++)
        status = call->step(call, i, thread);
    if (status != TAGLINE_OK)
        error_save(&thread->error, status);
}

static Status for_each_input(Call *call, Status (*step)(const Call *, size_t, SessionThread *)) {
    call->step = step;
    team_run(call->threads, step_through_share, call);
    for (int i = 0; i < call->threads; i++)
        TRY(error_restore(&call->session->threads[i].error));
    return TAGLINE_OK;
}

static Status tag_blocks(const Call *call) {
    Session *session = call->session;
    Document *blocks;
    size_t count;
    TRY(documents_blocks(call->documents, call->count, &session->threads->arena, &blocks, &count));
    BulkJob job = {session->options.tag, call->threads, &session->options.listener, "tagging"};
    return tag_all(&session->tagger, session->options.model, &job, blocks, count);
}

static void release_memory(Session *session) {
    bulk_tagger_free(&session->tagger);
    for (int i = 0; session->threads && i < session->options.threads; i++) {
        arena_free(&session->threads[i].arena);
        buffer_free(&session->threads[i].spans);
    }
}

static void forget_results(Session *session) {
    if (session->latest_bytes > MOST_KEPT_BYTES)
        release_memory(session);
    for (SessionThread *thread = session->threads; thread < session->threads + session->options.threads;
         thread++) {
        arena_reset(&thread->arena);
        if (thread->spans.failed)
            buffer_free(&thread->spans);
        thread->error.status = TAGLINE_OK;
    }
}

Status session_tag(Session *session, const tagline_input *inputs, size_t count,
                   const tagline_result **results) {
    *results = nullptr;
    forget_results(session);
    session->latest_bytes = 0;
    for (size_t i = 0; i < count; i++)
        TRY(input_weigh(&inputs[i], &session->latest_bytes));
    Arena *arena = &session->threads->arena;
    Call call = {
        .session = session,
        .inputs = inputs,
        .documents = ARENA_ARRAY(arena, Document, count),
        .results = ARENA_ARRAY(arena, tagline_result, count),
        .count = count,
        .threads = (int)MIN((size_t)session->options.threads, 1 + session->latest_bytes / BYTES_PER_THREAD),
    };
    TRY(arena_status(arena));
    TRY(for_each_input(&call, read_input));
    TRY(tag_blocks(&call));
    TRY(for_each_input(&call, write_result));
    *results = call.results;
    return TAGLINE_OK;
}

void session_close(Session *session) {
    release_memory(session);
    arena_free(&session->lasting);
}
