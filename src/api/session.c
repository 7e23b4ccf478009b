#include "pipeline/session.h"

#include <stdlib.h>

#include "api/options.h"

tagline_status tagline_session_new(const tagline_model *model, const tagline_options *options,
                                   tagline_session **session) {
    options = options_or_defaults(options);
    *session = nullptr;
    if (options->tag.n_best > 1)
        return fail(TAGLINE_ERROR_USAGE, "a session gives only the best answer; for n-best, tag files");
    if (!(*session = malloc(sizeof **session)))
        return fail_memory();
    Status status = session_open(*session, (SessionOptions){.model = model,
                                                            .tag = options->tag,
                                                            .min_confidence = options->min_confidence,
                                                            .offsets = options->read.offsets,
                                                            .threads = options->threads,
                                                            .listener = options->listener});
    if (status != TAGLINE_OK) {
        tagline_session_free(*session);
        *session = nullptr;
    }
    return status;
}

void tagline_session_free(tagline_session *session) {
    if (session)
        session_close(session);
    free(session);
}

const char *const *tagline_session_labels(const tagline_session *session, size_t *count) {
    *count = session->label_count;
    return session->labels;
}

tagline_status tagline_tag(tagline_session *session, const char *text, const tagline_result **result) {
    return session_tag(session, &(tagline_input){.text = {text, strlen(text)}}, 1, result);
}

tagline_status tagline_tag_tokens(tagline_session *session, const char *const *tokens, size_t count,
                                  const tagline_result **result) {
    *result = nullptr;
    tagline_string *strings = calloc(count + 1, sizeof *strings);
    if (!strings)
        return fail_memory();
    for (size_t t = 0; t < count; t++)
        strings[t] = (tagline_string){tokens[t], strlen(tokens[t])};
    Status status =
        session_tag(session, &(tagline_input){.tokens = strings, .token_count = count}, 1, result);
    free(strings);
    return status;
}

tagline_status tagline_tag_matrix(tagline_session *session, tagline_matrix numbers,
                                  const tagline_result **result) {
    return session_tag(session, &(tagline_input){.numbers = numbers}, 1, result);
}

tagline_status tagline_tag_many(tagline_session *session, const tagline_input *inputs, size_t count,
                                const tagline_result **results) {
    return session_tag(session, inputs, count, results);
}
