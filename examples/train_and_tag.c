/* Trains a model on a labelled file, and prints the spans that it finds in a text.
 *
 *     cc train_and_tag.c $(pkg-config --cflags --libs tagline) -o train_and_tag
 *     ./train_and_tag train.txt "Ada Lovelace visited Paris."
 */
#include <stdio.h>

#include <tagline.h>

int main(int count, char **words) {
    if (count != 3) {
        fputs("usage: train_and_tag LABELLED_FILE TEXT\n", stderr);
        return 2;
    }
    const char *files[] = {words[1]};
    tagline_model *model = NULL;
    tagline_session *session = NULL;
    const tagline_result *result = NULL;
    tagline_options *options = tagline_options_new();

    /* TAGLINE_OK is 0, so the first failure ends the chain. */
    bool failed = !options || tagline_options_set(options, "epochs", "20") ||
                  tagline_train(files, 1, options, &model) || tagline_session_new(model, NULL, &session) ||
                  tagline_tag(session, words[2], &result);
    if (failed)
        fprintf(stderr, "%s\n", tagline_error());
    for (size_t i = 0; !failed && i < result->span_count; i++) {
        const tagline_span *span = &result->spans[i];
        printf("%zu-%zu %s %.*s\n", span->start, span->end, span->label, (int)span->text.size,
               span->text.data);
    }

    tagline_session_free(session);
    tagline_model_free(model);
    tagline_options_free(options);
    return failed;
}
