#include "train/memory.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"

/* The optimiser's states, the gradients, and the finished model's own. */
enum { COPIES_OF_WEIGHTS = STATE_COUNT + 2 };

/* cgroup v2 writes a number of bytes, or "max". */
size_t memory_allowed() {
    char line[64];
    path_read_line("/sys/fs/cgroup/memory.max", line, sizeof line);
    size_t quota = strtoull(line, nullptr, 10);
    size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return quota ? MIN(quota, installed) : installed;
}

Status memory_check_network(Run *run) {
    run->memory.allowed = memory_allowed();
    run->memory.lasting = arena_size(&run->data.corpus.arena) + arena_size(&run->data.dev_corpus.arena) +
                          arena_size(&run->unlabelled.arena) +
                          run->model->parameters.size * sizeof(float) * COPIES_OF_WEIGHTS;
    return memory_check_steps(run, 0);
}

Status memory_check_steps(const Run *run, size_t bytes) {
    return run->memory.lasting + bytes <= run->memory.allowed ? TAGLINE_OK : fail_memory();
}
