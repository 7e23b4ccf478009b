/* Writes chunks in the order of their tickets, whatever order the threads finish them in.
 * A thread that is early leaves its chunk here and goes on; the one that fills the gap writes them all. */
#pragma once

#include <pthread.h>

#include "base/buffer.h"

typedef Status (*Sink)(void *context, Slice bytes);

typedef struct Slot Slot;

typedef struct {
    Sink sink;
    void *context;
    pthread_mutex_t lock;
    pthread_cond_t progressed;
    Slot *slots; /* a ring, by ticket */
    size_t slot_count;
    size_t issued, written;
    size_t load; /* the weight of the chunks between those two */
    bool is_writing;
    SavedError error; /* the first in the order of the input; nothing after it is written */
} Sequencer;

/* Every successful start needs a finish, which gives the first error. */
Status sequencer_start(Sequencer *sequencer, int threads, Sink sink, void *context);
Status sequencer_finish(Sequencer *sequencer);

/* One thread at a time waits for room, and then takes at most one ticket.
 * A weight is about a number of tokens: it bounds the memory in use, and a very heavy chunk gets its ticket
 * only when all before it are written. Each wait gives the error, if any. */
Status sequencer_await_room(Sequencer *sequencer);
Status sequencer_await_all(Sequencer *sequencer);
size_t sequencer_issue(Sequencer *sequencer, size_t weight);

/* Every ticket is delivered once. `bytes` is swapped for an empty buffer. `error` takes effect after them. */
void sequencer_deliver(Sequencer *sequencer, size_t ticket, Buffer *bytes, const SavedError *error);
