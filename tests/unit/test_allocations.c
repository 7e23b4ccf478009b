/* Fails each allocation of each call in turn. The call must report that, or give the right bytes all the
 * same. The linker sends the library's allocations here, and LeakSanitizer finds what a failure leaves
 * behind. */
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/arena.h"
#include "signals.h"

static long countdown; /* the allocation that brings it to 0 fails */

static bool must_fail() {
    if (countdown <= 0 || --countdown > 0)
        return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
#define WRAP(Type, name, parameters, arguments, failure)                                                     \
    Type __real_##name parameters;                                                                           \
    Type __wrap_##name parameters;                                                                           \
    Type __wrap_##name parameters {                                                                          \
        return must_fail() ? (failure) : __real_##name arguments;                                            \
    }

WRAP(void *, malloc, (size_t size), (size), nullptr)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), nullptr)
WRAP(void *, realloc, (void *old, size_t size), (old, size), nullptr)
WRAP(char *, strdup, (const char *string), (string), nullptr)

/* On small inputs an arena calls malloc() only once, but on large ones any of its pieces may need to. */
WRAP(void *, arena_allocate, (Arena * arena, size_t count, size_t size, size_t alignment),
     (arena, count, size, alignment), __real_arena_allocate(arena, SIZE_MAX, 1, 1))
WRAP(void *, arena_allocate_zeros, (Arena * arena, size_t count, size_t size, size_t alignment),
     (arena, count, size, alignment), __real_arena_allocate(arena, SIZE_MAX, 1, 1))
WRAP(Slice, arena_copy, (Arena * arena, Slice slice), (arena, slice),
     ((Slice){__real_arena_allocate(arena, SIZE_MAX, 1, 1), 0}))

/* Thousands of files are written, and none needs to last. */
int __wrap_fsync(int descriptor);
int __wrap_fsync(int) {
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */

/* jansson 2.14 reads past its token buffer if it cannot double it just for a string's closing quote or an
 * escape. No caller can mend that, so the first doublings are spared. The later ones fall inside long
 * strings. */
static void *allocate_for_json(size_t size) {
    return size == 32 || size == 64 ? __real_malloc(size) : malloc(size);
}

static const struct {
    const char *name, *text;
} FILES[] = {
    {"a.conll", "-DOCSTART- O\n\nZoë B-PER\nLi I-PER\nleft O\nOslo B-LOC\n. O\n\nZoë B-PER\nleft O\n. O\n"},
    {"b.jsonl", "{\"id\": 1, \"text\": \"Acme Inc. left Oslo.\", \"spans\": [[0, 9, \"ORG\"]]}\n"
                "{\"tokens\": [\"Li\", \"left\"], \"tags\": [\"B-PER\", \"O\"]}\n"},
    {"c.conllu",
     "# newdoc\n1\tLi\t_\tPROPN\t_\t_\t_\t_\t_\tSpaceAfter=No\n2\t.\t_\tPUNCT\t_\t_\t_\t_\t_\t_\n\n"},
    {"d.csv", "sentence,word,tag\n1,Li,1\n1,\"left, then\",0\n2,Oslo,2\n"},
    {"e.txt", "Zoë Li left Oslo. Li can't.\n\nOslo!\n"},
    {"f.csv", "seq;word;x;kind;label\n1;a;0,5;\"u\np\";1\n1;b;2;down;0\n2;a;3;down;1\n"},
    {"g.jsonl", "{\"features\": [{\"x\": 2, \"a\": {\"b\": [\"c\"]}}, {\"x\": 1}], \"tags\": [0, 1]}\n"},
    {"scored", "Li B-PER B-PER\nleft O B-LOC\nOslo I-LOC O\n"},
    {"vectors", "oslo 1 0.5\nleft -1 0\n"},
};

typedef enum { TRAIN, SAVE, INFO, TAG, EVAL, SCORE, CHECK, CONVERT, MATRICES } Call;

/* Every call writes the file "out", and may write "page". */
typedef struct {
    const char *name;
    Call call;
    const char *path, *options;
} Case;

#define TINY "epochs=1 word-hidden=2 char-hidden=2 word-embedding=2 affix-embedding=2 "

static const Case CASES[] = {
    {"train", TRAIN, "a.conll", TINY "dev=none vectors=vectors log=log lm-weight=1"},
    {"train on from a model", TRAIN, "b.jsonl", "epochs=1 init=model dev=a.conll"},
    {"train, tag and follow matrices", MATRICES, "signals",
     TINY "threads=1 feature-embedding=2 causal=on dev=none"},
    {"train on features", TRAIN, "f.csv", "epochs=1 init=features dev=f.csv label=5"},
    {"load and save", SAVE, "model", ""},
    {"info", INFO, nullptr, ""},
    {"info as JSON", INFO, nullptr, "json=on"},
    {"tag columns", TAG, "a.conll", ""},
    {"tag pieces", TAG, "long.csv", "threads=1"},
    {"tag text", TAG, "e.txt", "n-best=2"},
    {"tag records", TAG, "b.jsonl", "to=redacted"},
    {"eval", EVAL, "a.conll", "html=page"},
    {"score", SCORE, "scored", "html=page json=on"},
    {"score segments", SCORE, "scored", "html=page segments=on sequence=1"},
    {"check", CHECK, "b.jsonl", ""},
    {"check features", CHECK, "f.csv", "features=x-kind"},
    {"convert features", CONVERT, "f.csv", "features=3,4 to=jsonl"},
    {"convert keyed features", CONVERT, "g.jsonl", ""},
    {"check as JSON", CHECK, "a.conll", "json=on"},
    {"convert CoNLL-U", CONVERT, "c.conllu", "to=jsonl"},
    {"convert CSV", CONVERT, "d.csv", "to=columns label-names=O,B-PER,B-LOC"},
};

static tagline_model *model;

static Status set_options(tagline_options *options, const char *pairs) {
    char name[32], value[32];
    for (int size; sscanf(pairs, " %31[^=]=%31s%n", name, value, &size) == 2; pairs += size)
        TRY(tagline_options_set(options, name, value));
    return TAGLINE_OK;
}

static Status load_and_save(const char *path) {
    tagline_model *loaded;
    TRY(tagline_model_load(path, &loaded));
    Status status = tagline_model_save(loaded, "out");
    tagline_model_free(loaded);
    return status;
}

static Status tag_matrices(const tagline_model *trained, const tagline_options *options) {
    Signal signal;
    Slice record = slice_of("{\"features\": [[1, 2, 3]]}");
    tagline_input inputs[] = {{.numbers = signal_fill(&signal, 0)},
                              {.text = {record.data, record.size}, .format = "jsonl"}};
    tagline_session *session;
    tagline_live *live = nullptr;
    TRY(tagline_session_new(trained, options, &session));
    Status status = tagline_tag_many(session, inputs, COUNT_OF(inputs), &(const tagline_result *){});
    if (status == TAGLINE_OK)
        status = tagline_live_new(trained, options, &live);
    if (status == TAGLINE_OK)
        status = tagline_live_step_json(live, record.data, &(tagline_live_tag){});
    tagline_live_free(live);
    tagline_session_free(session);
    return status;
}

/* The model is saved last, so that there is a file only if all went well. */
static Status use_matrices(const Case *test) {
    tagline_options *options = tagline_options_new();
    tagline_model *trained = nullptr;
    Status status = options ? set_options(options, test->options) : TAGLINE_ERROR_MEMORY;
    if (status == TAGLINE_OK)
        status = signals_add(options, test->path, 2, false);
    if (status == TAGLINE_OK)
        status = tagline_train(&test->path, 1, options, &trained);
    if (status == TAGLINE_OK)
        status = tag_matrices(trained, options);
    if (status == TAGLINE_OK)
        status = tagline_model_save(trained, "out");
    tagline_model_free(trained);
    tagline_options_free(options);
    return status;
}

static Status call_with(const Case *test, tagline_options *options) {
    TRY(set_options(options, "threads=1 output=out"));
    TRY(set_options(options, test->options));
    switch (test->call) {
    case TRAIN:
        return tagline_train(&test->path, 1, options, nullptr);
    case MATRICES:
        return use_matrices(test);
    case SAVE:
        return load_and_save(test->path);
    case INFO:
        return tagline_info(model, options);
    case TAG:
        return tagline_tag_files(model, &test->path, 1, options);
    case EVAL:
        return tagline_eval(model, test->path, options);
    case SCORE:
        return tagline_score(test->path, options);
    case CHECK:
        return tagline_check(&test->path, 1, options);
    default:
        return tagline_convert(test->path, options);
    }
}

static Status call(const Case *test) {
    tagline_options *options = tagline_options_new();
    Status status = options ? call_with(test, options) : TAGLINE_ERROR_MEMORY;
    tagline_options_free(options);
    return status;
}

/* Removes the file, and gives a hash of its bytes, or 0 if there was none. */
static uint64_t take(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char bytes[4096];
    uint64_t hash = 1;
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, file));)
        hash = XXH3_64bits_withSeed(bytes, size, hash);
    fclose(file);
    unlink(path);
    return hash;
}

static int lowest_free_descriptor() {
    int descriptor = open(".", O_RDONLY | O_CLOEXEC);
    close(descriptor);
    return descriptor;
}

static void fail_each_allocation(void **state) {
    const Case *test = *state;
    if (call(test) != TAGLINE_OK)
        fail_msg("%s", tagline_error());
    uint64_t right_out = take("out"), right_page = take("page");
    int descriptor = lowest_free_descriptor();
    long turn = 0;
    for (bool has_failed = true; has_failed;) {
        countdown = ++turn;
        Status status = call(test);
        has_failed = countdown == 0;
        countdown = 0;
        uint64_t out = take("out"), page = take("page");
        unlink("out.checkpoint");
        if (status != TAGLINE_OK && (status != TAGLINE_ERROR_MEMORY || !strstr(tagline_error(), "memory")))
            fail_msg("allocation %ld: status %d: %s", turn, status, tagline_error());
        if (out != (status == TAGLINE_OK ? right_out : 0) || ((page || out) && page != right_page))
            fail_msg("allocation %ld: status %d, and the output is wrong", turn, status);
        assert_int_equal(lowest_free_descriptor(), descriptor);
    }
    assert_true(turn > 5);
}

static char folder[] = "/dev/shm/tagline-XXXXXX";

/* Few tokens, but bytes enough to be cut into pieces. */
static void write_long_table() {
    FILE *file = fopen("long.csv", "we");
    assert_true(file && fputs("sentence,word,note\n", file) >= 0);
    for (int row = 0; row < 40; row++)
        assert_true(fprintf(file, "%d,\"Li\",%4000s\n", row / 2, "x") > 0);
    assert_int_equal(fclose(file), 0);
}

static int set_up(void **) {
    json_set_alloc_funcs(allocate_for_json, free);
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        FILE *file = fopen(FILES[i].name, "we");
        assert_true(file && fputs(FILES[i].text, file) >= 0 && fclose(file) == 0);
    }
    write_long_table();
    /* This model has no word cache, which would take most of the time. */
    Case first = {.call = TRAIN,
                  .path = "a.conll",
                  .options = TINY "epochs=30 rate=0.1 char-scope=sentence dev=none output=model"};
    assert_int_equal(call(&first), TAGLINE_OK);
    Case second = {
        .call = TRAIN, .path = "f.csv", .options = TINY "feature-embedding=2 features=3,4 output=features"};
    assert_int_equal(call(&second), TAGLINE_OK);
    assert_int_equal(tagline_model_load("model", &model), TAGLINE_OK);
    return 0;
}

static int tear_down(void **) {
    tagline_model_free(model);
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        unlink(FILES[i].name);
    unlink("long.csv");
    unlink("model");
    unlink("features");
    unlink("log");
    return rmdir(folder); /* which fails if a temporary file was left */
}

int main() {
    struct CMUnitTest tests[COUNT_OF(CASES)];
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        tests[i] =
            (struct CMUnitTest){CASES[i].name, fail_each_allocation, .initial_state = (void *)&CASES[i]};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
