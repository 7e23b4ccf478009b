#include "pipeline/worker.h"

#include "base/unicode.h"
#include "text/print.h"

/* The memory of a heavier chunk goes back to the system, or every thread would come to hold that much. */
enum { HEAVIEST_KEPT_CHUNK = 1 << 17 };

static Status tag_documents(Worker *worker, bool confidences, Document *documents, size_t count) {
    const PipelineJob *job = worker->job;
    size_t sentences = 0;
    for (size_t d = 0; d < count; d++) {
        TRY(document_split(&documents[d], &job->model->tokeniser, &worker->arena));
        sentences += documents[d].sentence_count;
    }
    if (sentences == 0)
        return TAGLINE_OK;
    Tagger **tagger = &worker->taggers[confidences];
    TagOptions options = job->tag;
    options.confidences = confidences;
    if (!*tagger)
        TRY(tagger_create(job->model, &options, worker->peers, tagger));
    TRY(tagger_tag(*tagger, documents, count, &worker->arena));
    for (size_t d = 0; d < count && job->min_confidence > 0; d++)
        document_drop_unsure(&documents[d], &job->model->tags, &job->model->features, job->min_confidence);
    return TAGLINE_OK;
}

static Status answer(Worker *worker, const Plan *plan) {
    Document *documents = BUFFER_ITEMS(&worker->documents, Document);
    size_t count = BUFFER_COUNT(&worker->documents, Document);
    TRY(tag_documents(worker, plan->needs_confidences, documents, count));
    Buffer *out = plan->needs_cleaning ? &worker->spare : &worker->bytes;
    out->size = 0;
    for (size_t d = 0; d < count; d++) {
        if (documents[d].follows_bom && plan->keeps_bom)
            buffer_add_string(out, BYTE_ORDER_MARK);
        TRY(plan->write(&plan->writer, &documents[d], &worker->arena, out));
    }
    TRY(buffer_status(out));
    if (plan->needs_cleaning)
        print_for_terminal(&worker->bytes, buffer_slice(out));
    return buffer_status(&worker->bytes);
}

Status worker_answer(Worker *worker, const Plan *plan) {
    Status status = worker->documents.size ? answer(worker, plan) : TAGLINE_OK;
    worker->documents.size = 0;
    if (status != TAGLINE_OK)
        worker->bytes.size = 0;
    return status;
}

void worker_reset(Worker *worker) {
    if (worker->weight > HEAVIEST_KEPT_CHUNK) {
        arena_free(&worker->arena);
        buffer_free(&worker->spare);
    }
    arena_reset(&worker->arena);
    worker->weight = 0;
}

void worker_free(Worker *worker) {
    for (size_t i = 0; i < COUNT_OF(worker->taggers); i++)
        if (worker->taggers[i])
            tagger_free(worker->taggers[i]);
    arena_free(&worker->arena);
    buffer_free(&worker->documents);
    buffer_free(&worker->bytes);
    buffer_free(&worker->spare);
}
