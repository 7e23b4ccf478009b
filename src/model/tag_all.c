#include "model/tag_all.h"

#include <math.h>
#include <pthread.h>

#include "base/team.h"

enum { CHUNK_TOKENS = 1024 };

typedef struct {
    Tagger *tagger;
    Arena arena;
} Member;

typedef struct {
    const tagline_model *model;
    const BulkJob *job;
    BulkTagger *bulk;
    Document *documents;
    size_t count;

    pthread_mutex_t lock; /* of the rest, and of the listener */
    size_t next;
    SavedError error;
} Work;

/* Takes the next documents, unless there are none left or someone has failed. `status` is of the last ones.
 */
static size_t claim(Work *work, Status status, bool reports, Document **first) {
    pthread_mutex_lock(&work->lock);
    if (status == TAGLINE_OK && reports && work->next < work->count)
        status = listener_progress(work->job->listener, work->job->stage,
                                   (double)work->next / (double)work->count, NAN);
    if (status != TAGLINE_OK && work->error.status == TAGLINE_OK)
        error_save(&work->error, status);
    size_t start = work->next, tokens = 0;
    for (; work->error.status == TAGLINE_OK && work->next < work->count && tokens < CHUNK_TOKENS;
         work->next++)
        for (size_t i = 0; i < work->documents[work->next].sentence_count; i++)
            tokens += work->documents[work->next].sentences[i].token_count;
    size_t count = work->next - start;
    pthread_mutex_unlock(&work->lock);
    *first = count ? &work->documents[start] : nullptr;
    return count;
}

static void tag_chunks(const Team *team, void *context) {
    Work *work = context;
    Member *member = &BUFFER_ITEMS(&work->bulk->members, Member)[team->rank];
    int lasting = work->bulk->lasting_threads;
    Document *documents;
    Status status = TAGLINE_OK;
    if (!member->tagger)
        status = tagger_create(work->model, &work->job->options, MAX(lasting, team->size), &member->tagger);
    for (size_t count; (count = claim(work, status, team->rank == 0, &documents));)
        status = tagger_tag(member->tagger, documents, count, &member->arena);
    if (!lasting || status != TAGLINE_OK) {
        tagger_free(member->tagger);
        member->tagger = nullptr;
    }
}

Status tag_all(BulkTagger *bulk, const tagline_model *model, const BulkJob *job, Document *documents,
               size_t count) {
    int threads = team_size_for(job->threads);
    for (size_t i = 0; i < BUFFER_COUNT(&bulk->members, Member); i++)
        arena_reset(&BUFFER_ITEMS(&bulk->members, Member)[i].arena);
    while (BUFFER_COUNT(&bulk->members, Member) < (size_t)threads) {
        BUFFER_PUSH(&bulk->members, Member, {});
        if (bulk->members.failed) {
            bulk_tagger_free(bulk);
            return fail_memory();
        }
    }
    Work work = {model, job, bulk, documents, count, .lock = PTHREAD_MUTEX_INITIALIZER};
    team_run(threads, tag_chunks, &work);
    return error_restore(&work.error);
}

void bulk_tagger_free(BulkTagger *bulk) {
    for (size_t i = 0; i < BUFFER_COUNT(&bulk->members, Member); i++) {
        Member *member = &BUFFER_ITEMS(&bulk->members, Member)[i];
        tagger_free(member->tagger);
        arena_free(&member->arena);
    }
    buffer_free(&bulk->members);
}
