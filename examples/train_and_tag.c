/* Trains a model on a labelled file, and tags the text on standard input with it.
 *
 *     cc train_and_tag.c $(pkg-config --cflags --libs tagline) -o train_and_tag
 *     echo "Ada Lovelace visited Paris." | ./train_and_tag train.txt
 */
#include <errno.h>
#include <stdio.h>

#include <tagline.h>

static int print(const char *bytes, size_t size, void *file) {
    return fwrite(bytes, 1, size, file) == size ? 0 : errno;
}

int main(int count, char **words) {
    if (count != 2) {
        fputs("usage: train_and_tag LABELLED_FILE < TEXT\n", stderr);
        return 2;
    }
    const char *labelled[] = {words[1]}, *text[] = {"-"};
    tagline_model *model = NULL;
    tagline_options *options = tagline_options_new();

    tagline_status status = options ? tagline_options_set(options, "epochs", "20") : TAGLINE_ERROR_MEMORY;
    if (status == TAGLINE_OK)
        status = tagline_train(labelled, 1, options, &model);
    if (status == TAGLINE_OK) {
        tagline_options_write_to(options, print, stdout, false);
        status = tagline_tag_files(model, text, 1, options);
    }
    if (status != TAGLINE_OK)
        fprintf(stderr, "%s\n", tagline_error());

    tagline_model_free(model);
    tagline_options_free(options);
    return status != TAGLINE_OK;
}
