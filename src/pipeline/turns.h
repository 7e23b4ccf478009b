/* Threads parse the pieces of a file at once, but their warnings and errors come as if one had read them all:
 * a piece that has something to tell first waits until all before it are read. */
#pragma once

#include <pthread.h>

#include "base/error.h"

typedef struct Turn Turn;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t moved;
    Turn *first;      /* of those that have not ended, in the order of the input */
    SavedError error; /* the first in that order */
} Turns;

#define TURNS_INITIALIZER {.lock = PTHREAD_MUTEX_INITIALIZER, .moved = PTHREAD_COND_INITIALIZER}

struct Turn {
    Turns *turns;
    Turn *next;
};

/* Every turn that is taken needs an end, which is given the outcome of reading. */
void turn_take(Turns *turns, Turn *turn);
void turn_end(Turn *turn, const SavedError *outcome);

/* Each gives the error of an earlier turn, if any. The first takes a Turn, as the call of a WaitHook. */
Status turn_await(void *turn);
Status turns_await_all(Turns *turns);
