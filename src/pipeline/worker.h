/* One thread's share of the work: it gathers a chunk of documents, and turns them into bytes. */
#pragma once

#include "pipeline/plan.h"

/* Start from one with nothing but its first two members. */
typedef struct {
    const PipelineJob *job;
    int peers;
    Tagger *taggers[2]; /* without confidences and with them; each is made when it is first needed */
    Arena arena;
    Buffer documents; /* Document[], not yet answered */
    size_t weight;    /* of all that was read into the arena */
    Buffer bytes, spare;
} Worker;

/* Splits, tags and formats the documents into `bytes`, and forgets them. After a failure, `bytes` is empty.
 */
Status worker_answer(Worker *worker, const Plan *plan);

/* Takes back the memory of a chunk. */
void worker_reset(Worker *worker);
void worker_free(Worker *worker);
