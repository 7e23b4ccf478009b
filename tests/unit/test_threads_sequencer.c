#include "base/random.h"
#include "base/team.h"
#include "pipeline/sequencer.h"
#include "unit.h"

enum { THREADS = 8, CHUNKS = 3000 };

typedef struct {
    Sequencer sequencer;
    pthread_mutex_t reading;
    size_t taken, bad_chunk;
    Buffer written; /* size_t[] */
} Run;

static Status collect(void *context, Slice bytes) {
    buffer_add_slice(&((Run *)context)->written, bytes);
    return TAGLINE_OK;
}

/* Each chunk holds its own number. Some are heavy enough to hold the others back. */
static void work(const Team *, void *context) {
    Run *run = context;
    Buffer bytes = {};
    for (;;) {
        pthread_mutex_lock(&run->reading);
        size_t chunk = run->taken++;
        bool has_work = chunk < CHUNKS && sequencer_await_room(&run->sequencer) == TAGLINE_OK;
        size_t ticket =
            has_work ? sequencer_issue(&run->sequencer, random_at(1, chunk) % 50 ? 1 : 1 << 30) : 0;
        pthread_mutex_unlock(&run->reading);
        if (!has_work)
            break;
        bytes.size = 0;
        BUFFER_PUSH(&bytes, size_t, chunk);
        SavedError error = {chunk >= run->bad_chunk ? TAGLINE_ERROR_DATA : TAGLINE_OK, "bad chunk", 0};
        sequencer_deliver(&run->sequencer, ticket, &bytes, &error);
    }
    buffer_free(&bytes);
}

static void expect_run(size_t bad_chunk, Status status, size_t count) {
    Run run = {.reading = PTHREAD_MUTEX_INITIALIZER, .bad_chunk = bad_chunk};
    assert_int_equal(sequencer_start(&run.sequencer, THREADS, collect, &run), TAGLINE_OK);
    team_run(THREADS, work, &run);
    assert_int_equal(sequencer_finish(&run.sequencer), status);
    assert_int_equal(BUFFER_COUNT(&run.written, size_t), count);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(BUFFER_ITEMS(&run.written, size_t)[i], i);
    buffer_free(&run.written);
}

static void chunks_come_out_in_order(void **) {
    expect_run(SIZE_MAX, TAGLINE_OK, CHUNKS);
}

static void nothing_follows_the_first_error(void **) {
    expect_run(1234, TAGLINE_ERROR_DATA, 1235);
    assert_string_equal(error_message(), "bad chunk");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_come_out_in_order),
        cmocka_unit_test(nothing_follows_the_first_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
