#include "pipeline/turns.h"

#include <stddef.h>

/* Called with the lock. Null finds the end of the list. */
static Turn **link_to(Turns *turns, const Turn *turn) {
    Turn **link = &turns->first;
    while (*link != turn)
        link = &(*link)->next;
    return link;
}

static Status await_first(Turns *turns, const Turn *turn) {
    pthread_mutex_lock(&turns->lock);
    while (turns->first != turn)
        pthread_cond_wait(&turns->moved, &turns->lock);
    Status status = error_restore(&turns->error);
    pthread_mutex_unlock(&turns->lock);
    return status;
}

Status turn_await(void *turn) {
    return await_first(((Turn *)turn)->turns, turn);
}

Status turns_await_all(Turns *turns) {
    return await_first(turns, nullptr);
}

void turn_take(Turns *turns, Turn *turn) {
    *turn = (Turn){.turns = turns};
    pthread_mutex_lock(&turns->lock);
    *link_to(turns, nullptr) = turn;
    pthread_mutex_unlock(&turns->lock);
}

void turn_end(Turn *turn, const SavedError *outcome) {
    Turns *turns = turn->turns;
    bool is_first_error = outcome->status != TAGLINE_OK && turn_await(turn) == TAGLINE_OK;
    pthread_mutex_lock(&turns->lock);
    if (is_first_error)
        turns->error = *outcome;
    *link_to(turns, turn) = turn->next;
    pthread_cond_broadcast(&turns->moved);
    pthread_mutex_unlock(&turns->lock);
}
