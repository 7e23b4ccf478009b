#include "base/team.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/listener.h"
#include "base/path.h"

enum { MOST_THREADS = 256 };

/* Most waits are over in microseconds, sooner than a sleeping thread would wake. After that a thread yields,
 * and sleeps only late: a busy machine's scheduler tends to wake it on the core of the one that it waits for.
 * But once a yield shows that another thread wants this core, spinning would only hold that one up, and each
 * further yield could give a whole turn away. */
static constexpr double SPIN_SECONDS = 20e-6;
static constexpr double YIELD_SECONDS = 20e-3;
static constexpr double SHARED_YIELD_SECONDS = 100e-6;

static thread_local bool shares_core;

struct Barrier {
    atomic_int arrived, round, sleepers;
    pthread_mutex_t lock;
    pthread_cond_t opened;
};

const Team SOLO = {.size = 1};

static void await_round_after(Barrier *barrier, int round) {
    double started = clock_seconds(), waited = 0;
    while (barrier->round == round && waited < SPIN_SECONDS && !shares_core)
        waited = clock_seconds() - started;
    while (barrier->round == round && waited < (shares_core ? SHARED_YIELD_SECONDS : YIELD_SECONDS)) {
        double before = waited;
        sched_yield();
        waited = clock_seconds() - started;
        shares_core = waited - before > SPIN_SECONDS / 4;
    }
    if (barrier->round != round)
        return;
    pthread_mutex_lock(&barrier->lock);
    barrier->sleepers++;
    while (barrier->round == round)
        pthread_cond_wait(&barrier->opened, &barrier->lock);
    barrier->sleepers--;
    pthread_mutex_unlock(&barrier->lock);
}

static void open_next_round(Barrier *barrier) {
    barrier->arrived = 0;
    barrier->round++;
    if (barrier->sleepers) {
        pthread_mutex_lock(&barrier->lock);
        pthread_cond_broadcast(&barrier->opened);
        pthread_mutex_unlock(&barrier->lock);
    }
}

void team_wait(const Team *team) {
    if (team->size == 1)
        return;
    int round = team->barrier->round;
    if (++team->barrier->arrived == team->size)
        open_next_round(team->barrier);
    else
        await_round_after(team->barrier, round);
}

typedef struct {
    Team team;
    void (*work)(const Team *team, void *context);
    void *context;
    pthread_t thread;
} Member;

static void *run_member(void *argument) {
    Member *member = argument;
    await_round_after(member->team.barrier, 0); /* until the team's size is known */
    member->work(&member->team, member->context);
    return nullptr;
}

void team_run(int size, void (*work)(const Team *team, void *context), void *context) {
    Barrier barrier = {.lock = PTHREAD_MUTEX_INITIALIZER, .opened = PTHREAD_COND_INITIALIZER};
    Member members[MOST_THREADS];
    int started = 1;
    for (; started < MIN(size, MOST_THREADS); started++) {
        Member *member = &members[started];
        *member = (Member){.team = {.rank = started, .barrier = &barrier}, .work = work, .context = context};
        if (pthread_create(&member->thread, nullptr, run_member, member) != 0)
            break; /* a smaller team gives the same results */
    }
    for (int rank = 1; rank < started; rank++)
        members[rank].team.size = started;
    open_next_round(&barrier);
    work(&(Team){.size = started, .barrier = &barrier}, context);
    for (int rank = 1; rank < started; rank++)
        pthread_join(members[rank].thread, nullptr);
}

Range team_share(const Team *team, int count, int grain) {
    int64_t grains = (count + grain - 1) / grain;
    int start = (int)(grains * team->rank / team->size), end = (int)(grains * (team->rank + 1) / team->size);
    return (Range){MIN(start * grain, count), MIN(end * grain, count)};
}

/* cgroup v2 writes "QUOTA PERIOD" in microseconds, or "max PERIOD". v1 has a file for each, and -1 for "max".
 */
static int cores_by_quota() {
    char line[64], *rest;
    path_read_line("/sys/fs/cgroup/cpu.max", line, sizeof line);
    double quota = strtod(line, &rest), period = strtod(rest, nullptr);
    if (!*line) {
        path_read_line("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", line, sizeof line);
        quota = strtod(line, nullptr);
        path_read_line("/sys/fs/cgroup/cpu/cpu.cfs_period_us", line, sizeof line);
        period = strtod(line, nullptr);
    }
    return quota > 0 && period > 0 ? (int)fmin(ceil(quota / period), MOST_THREADS) : MOST_THREADS;
}

static int cores_by_affinity() {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

int team_size_for(int asked) {
    if (asked == 1)
        return 1; /* without the system calls, which cost as much as tagging a sentence */
    int by_affinity = cores_by_affinity(), by_quota = cores_by_quota();
    int cores = MAX(1, MIN(by_affinity, by_quota));
    return asked > 0 ? MIN(asked, cores) : cores;
}
