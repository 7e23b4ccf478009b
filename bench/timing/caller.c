/* A user of the C library; caller.py is the same in Python.
 *
 *     caller each MODEL FILE          a call for each line; prints the median in microseconds
 *     caller many MODEL FILE THREADS  all the lines in batches; prints the number of spans
 *     caller eval MODEL FILE THREADS  prints the accuracy
 *     caller train PRESET FILE THREADS
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tagline.h"

enum { BATCH = 4096 };

static void check(tagline_status status) {
    if (status != TAGLINE_OK) {
        fprintf(stderr, "%s\n", tagline_error());
        exit(1);
    }
}

/* Up to BATCH lines, which last until the next call. */
static size_t read_lines(FILE *file, tagline_input *inputs) {
    static char *lines[BATCH];
    static size_t capacities[BATCH];
    size_t count = 0;
    for (ssize_t size; count < BATCH && (size = getline(&lines[count], &capacities[count], file)) > 0;
         count++)
        inputs[count] = (tagline_input){.text = {lines[count], (size_t)size}};
    return count;
}

static double microseconds() {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void tag_each(tagline_session *session, FILE *file) {
    static tagline_input inputs[BATCH];
    static double times[BATCH];
    size_t count = read_lines(file, inputs);
    for (size_t i = 0; i < count; i++) {
        const tagline_result *result;
        double started = microseconds();
        check(tagline_tag(session, inputs[i].text.data, &result));
        times[i] = microseconds() - started;
    }
    qsort(times, count, sizeof *times, by_size);
    printf("%.1f\n", times[count / 2]);
}

static void tag_many(tagline_session *session, FILE *file) {
    static tagline_input inputs[BATCH];
    size_t spans = 0;
    for (size_t count; (count = read_lines(file, inputs));) {
        const tagline_result *results;
        check(tagline_tag_many(session, inputs, count, &results));
        for (size_t i = 0; i < count; i++)
            spans += results[i].span_count;
    }
    printf("%zu\n", spans);
}

static void tag(const tagline_model *model, const char *path, const tagline_options *options,
                void (*how)(tagline_session *, FILE *)) {
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        exit(1);
    }
    tagline_session *session;
    check(tagline_session_new(model, options, &session));
    how(session, file);
    tagline_session_free(session);
    fclose(file);
}

static void evaluate(const tagline_model *model, const char *path, const tagline_options *options) {
    tagline_scores *scores;
    check(tagline_evaluate(model, path, options, &scores));
    printf("%.2f\n", scores->accuracy);
    tagline_scores_free(scores);
}

int main(int count, char **arguments) {
    tagline_options *options = count >= 4 ? tagline_options_new() : nullptr;
    if (!options)
        return 2;
    const char *job = arguments[1], *path = arguments[3];
    check(tagline_options_set(options, "threads", count > 4 ? arguments[4] : "1"));
    tagline_model *model;
    if (strcmp(job, "train") == 0) {
        check(tagline_options_set(options, "preset", arguments[2]));
        check(tagline_options_set(options, "epochs", "1"));
        check(tagline_train(&path, 1, options, &model));
    } else {
        check(tagline_model_load(arguments[2], &model));
        if (strcmp(job, "eval") == 0)
            evaluate(model, path, options);
        else
            tag(model, path, options, strcmp(job, "each") == 0 ? tag_each : tag_many);
    }
    tagline_model_free(model);
    tagline_options_free(options);
    return 0;
}
