/* Each thread in turn takes a chunk of the input, tags it while others take theirs, and hands its bytes to
 * the sequencer. Where it can, it takes a piece, which it parses outside the lock too. */
#include "pipeline/pipeline.h"

#include <math.h>
#include <stdlib.h>

#include "base/team.h"
#include "pipeline/encoder.h"
#include "pipeline/feed.h"
#include "pipeline/sequencer.h"
#include "pipeline/turns.h"
#include "pipeline/worker.h"

/* A slow network takes small chunks, or the other threads would idle for long while one tags the last. */
enum { CHUNK_WEIGHT = 4500, SLOW_CHUNK_WEIGHT = 1000 };

static constexpr double PROGRESS_SECONDS = 0.2;

typedef struct {
    const PipelineJob *job;
    Sequencer sequencer;
    Turns turns; /* of the pieces that are being parsed */

    pthread_mutex_t reading; /* guards the rest */
    Feed feed;
    Worker *reader; /* the one that holds the lock */
    bool has_ended;
    double next_progress;
} Pipeline;

/* A worker's documents, from the moment that their place in the output is fixed. */
typedef struct {
    size_t ticket;
    Plan plan;
    Piece piece; /* that they are yet to be read from; may be zeroed */
    Turn turn;
    SavedError error; /* that reading met after them */
} Chunk;

static void seal_chunk(Pipeline *pipeline, const Worker *worker, Status status, Chunk *chunk) {
    chunk->ticket = sequencer_issue(&pipeline->sequencer, worker->weight);
    chunk->plan = pipeline->feed.plan;
    error_save(&chunk->error, status);
}

static void answer_chunk(Worker *worker, Chunk *chunk) {
    Status status = worker_answer(worker, &chunk->plan);
    if (status != TAGLINE_OK)
        error_save(&chunk->error, status);
}

/* The input has run dry, perhaps because its writer awaits our answers. The arena holds a half-read document,
 * so it stays as it is. */
static Status answer_before_waiting(void *context) {
    Pipeline *pipeline = context;
    Worker *worker = pipeline->reader;
    if (worker->documents.size) {
        Chunk chunk;
        seal_chunk(pipeline, worker, TAGLINE_OK, &chunk);
        answer_chunk(worker, &chunk);
        sequencer_deliver(&pipeline->sequencer, chunk.ticket, &worker->bytes, &chunk.error);
    }
    return sequencer_await_all(&pipeline->sequencer);
}

static Status report_progress(Pipeline *pipeline) {
    double now = clock_seconds();
    if (now < pipeline->next_progress)
        return TAGLINE_OK;
    pipeline->next_progress = now + PROGRESS_SECONDS;
    TRY(turns_await_all(&pipeline->turns)); /* the listener hears one thread at a time */
    return listener_progress(pipeline->job->listener, "tagging", NAN, NAN);
}

static Status keep_document(Worker *worker, const Document *document) {
    buffer_add(&worker->documents, document, sizeof *document);
    return buffer_status(&worker->documents);
}

/* A chunk ends with its file, since the next may need another plan. */
static Status gather_chunk(Pipeline *pipeline, Worker *worker, Chunk *chunk) {
    Feed *feed = &pipeline->feed;
    TRY(feed_open(feed, &pipeline->has_ended));
    bool is_slow = settings_read_sentences(&pipeline->job->model->network.settings);
    size_t weight = is_slow ? SLOW_CHUNK_WEIGHT : CHUNK_WEIGHT;
    TRY(feed_cut(feed, weight, &worker->arena, &chunk->piece));
    if (chunk->piece.weight) {
        worker->weight = chunk->piece.weight;
        turn_take(&pipeline->turns, &chunk->turn);
        return TAGLINE_OK;
    }
    TRY(turns_await_all(&pipeline->turns));
    while (feed->is_open && worker->weight < weight) {
        Document document;
        TRY(feed_next(feed, &worker->arena, &document));
        worker->weight += document_weight(&document, &pipeline->job->model->features);
        TRY(keep_document(worker, &document));
    }
    return TAGLINE_OK;
}

/* Returns false if there is nothing more to do. Progress is told on the caller's thread. */
static bool read_chunk(Pipeline *pipeline, const Team *team, Worker *worker, Chunk *chunk) {
    pthread_mutex_lock(&pipeline->reading);
    bool has_work = !pipeline->has_ended && sequencer_await_room(&pipeline->sequencer) == TAGLINE_OK;
    if (has_work) {
        pipeline->reader = worker;
        chunk->piece = (Piece){};
        Status status = team->rank == 0 ? report_progress(pipeline) : TAGLINE_OK;
        if (status == TAGLINE_OK)
            status = gather_chunk(pipeline, worker, chunk);
        pipeline->has_ended |= status != TAGLINE_OK;
        seal_chunk(pipeline, worker, status, chunk);
    }
    pthread_mutex_unlock(&pipeline->reading);
    return has_work;
}

static Status read_documents(Worker *worker, Reader *reader) {
    for (bool done = false; !done;) {
        Document document; /* the last is empty, but may follow a byte-order mark */
        TRY(reader_next(reader, &worker->arena, &document, &done));
        TRY(keep_document(worker, &document));
    }
    return TAGLINE_OK;
}

static void parse_piece(Worker *worker, Chunk *chunk) {
    Reader *reader = &chunk->piece.reader;
    reader->job.before_telling = (WaitHook){turn_await, &chunk->turn};
    error_save(&chunk->error, read_documents(worker, reader));
    reader_close(reader);
    turn_end(&chunk->turn, &chunk->error);
}

static void work(const Team *team, void *context) {
    Pipeline *pipeline = context;
    Worker worker = {.job = pipeline->job, .peers = team->size};
    for (Chunk chunk; read_chunk(pipeline, team, &worker, &chunk);) {
        if (chunk.piece.weight)
            parse_piece(&worker, &chunk);
        answer_chunk(&worker, &chunk);
        worker_reset(&worker);
        sequencer_deliver(&pipeline->sequencer, chunk.ticket, &worker.bytes, &chunk.error);
    }
    worker_free(&worker);
}

static Status write_encoded(void *encoder, Slice bytes) {
    return encoder_write(encoder, bytes);
}

static Status run_team(const PipelineJob *job, const Writer *writer, Encoder *encoder) {
    Pipeline pipeline = {
        .job = job,
        .turns = TURNS_INITIALIZER,
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .feed = {.job = job, .writer = writer, .read = {.options = &job->read, .listener = job->listener}},
        .next_progress = clock_seconds() + PROGRESS_SECONDS,
    };
    pipeline.feed.read.tokeniser = &job->model->tokeniser;
    pipeline.feed.read.before_waiting = (WaitHook){answer_before_waiting, &pipeline};
    int threads = team_size_for(job->threads);
    TRY(sequencer_start(&pipeline.sequencer, threads, write_encoded, encoder));
    team_run(threads, work, &pipeline);
    feed_close(&pipeline.feed);
    return sequencer_finish(&pipeline.sequencer);
}

static bool wants_colour() {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static Status run_into(const PipelineJob *job, Output *output) {
    Encoder encoder;
    bool keeps_encoding = job->to == FORMAT_REDACTED && !job->output.is_terminal;
    TRY(encoder_open(&encoder, output, keeps_encoding ? job->read.encoding : nullptr));
    Arena arena = {};
    Writer writer = {
        .tags = &job->model->tags,
        .features = job->model->features,
        .offsets = job->read.offsets,
        .n_best = (size_t)job->tag.n_best,
        .has_colour = job->output.is_terminal && wants_colour(),
    };
    Status status = writer_name_tags(&writer, &arena);
    if (status == TAGLINE_OK)
        status = run_team(job, &writer, &encoder);
    arena_free(&arena);
    return encoder_close(&encoder, status);
}

Status pipeline_run(const PipelineJob *job) {
    Output output;
    TRY(output_open(&output, job->output));
    PipelineJob opened = *job;
    opened.read.known = &job->model->features;
    opened.output = output.to; /* a file is no terminal */
    return output_close(&output, run_into(&opened, &output));
}
