#include "pipeline/sequencer.h"

#include <stdlib.h>

enum { SLOTS_PER_THREAD = 4, MOST_LOAD = 1 << 20, LARGEST_KEPT_BUFFER = 1 << 20 };

struct Slot {
    Buffer bytes;
    size_t weight;
    bool is_ready;
    SavedError error;
};

Status sequencer_start(Sequencer *sequencer, int threads, Sink sink, void *context) {
    *sequencer = (Sequencer){
        .sink = sink,
        .context = context,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .progressed = PTHREAD_COND_INITIALIZER,
        .slot_count = (size_t)threads * SLOTS_PER_THREAD,
    };
    sequencer->slots = calloc(sequencer->slot_count, sizeof(Slot));
    return sequencer->slots ? TAGLINE_OK : fail_memory();
}

Status sequencer_finish(Sequencer *sequencer) {
    for (size_t i = 0; i < sequencer->slot_count; i++)
        buffer_free(&sequencer->slots[i].bytes);
    free(sequencer->slots);
    return error_restore(&sequencer->error);
}

static Status await(Sequencer *sequencer, size_t most_pending) {
    pthread_mutex_lock(&sequencer->lock);
    while (sequencer->error.status == TAGLINE_OK &&
           (sequencer->issued - sequencer->written > most_pending || sequencer->load > MOST_LOAD))
        pthread_cond_wait(&sequencer->progressed, &sequencer->lock);
    Status status = error_restore(&sequencer->error);
    pthread_mutex_unlock(&sequencer->lock);
    return status;
}

Status sequencer_await_room(Sequencer *sequencer) {
    return await(sequencer, sequencer->slot_count - 1);
}

Status sequencer_await_all(Sequencer *sequencer) {
    return await(sequencer, 0);
}

static Slot *slot_of(const Sequencer *sequencer, size_t ticket) {
    return &sequencer->slots[ticket % sequencer->slot_count];
}

size_t sequencer_issue(Sequencer *sequencer, size_t weight) {
    if (weight > MOST_LOAD)
        (void)sequencer_await_all(sequencer); /* it works alone; a failure is told at the end */
    pthread_mutex_lock(&sequencer->lock);
    size_t ticket = sequencer->issued++;
    sequencer->load += weight;
    slot_of(sequencer, ticket)->weight = weight;
    pthread_mutex_unlock(&sequencer->lock);
    return ticket;
}

/* Called with the lock, which it lets go while the bytes are written. */
static void write_slot(Sequencer *sequencer, Slot *slot) {
    sequencer->is_writing = true;
    pthread_mutex_unlock(&sequencer->lock);
    Status status = sequencer->sink(sequencer->context, buffer_slice(&slot->bytes));
    slot->bytes.size = 0;
    if (slot->bytes.capacity > LARGEST_KEPT_BUFFER)
        buffer_free(&slot->bytes);
    pthread_mutex_lock(&sequencer->lock);
    if (status != TAGLINE_OK)
        error_save(&sequencer->error, status);
    else if (slot->error.status != TAGLINE_OK)
        sequencer->error = slot->error;
    sequencer->is_writing = slot->is_ready = false;
    sequencer->load -= slot->weight;
    sequencer->written++;
    pthread_cond_broadcast(&sequencer->progressed);
}

void sequencer_deliver(Sequencer *sequencer, size_t ticket, Buffer *bytes, const SavedError *error) {
    pthread_mutex_lock(&sequencer->lock);
    Slot *slot = slot_of(sequencer, ticket);
    if (sequencer->error.status == TAGLINE_OK) {
        Buffer empty = slot->bytes;
        *slot = (Slot){*bytes, slot->weight, true, *error};
        *bytes = empty;
    }
    while (sequencer->error.status == TAGLINE_OK && !sequencer->is_writing &&
           (slot = slot_of(sequencer, sequencer->written))->is_ready)
        write_slot(sequencer, slot);
    pthread_mutex_unlock(&sequencer->lock);
}
