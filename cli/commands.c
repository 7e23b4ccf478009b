#include "commands.h"

#include <stdint.h>

static tagline_status train(const Invocation *call, const tagline_model *) {
    return tagline_train(call->files, call->file_count, call->options, nullptr);
}

static tagline_status tag(const Invocation *call, const tagline_model *model) {
    return tagline_tag_files(model, call->files, call->file_count, call->options);
}

static tagline_status eval(const Invocation *call, const tagline_model *model) {
    return tagline_eval(model, call->files[0], call->options);
}

static tagline_status score(const Invocation *call, const tagline_model *) {
    return tagline_score(call->files[0], call->options);
}

static tagline_status check(const Invocation *call, const tagline_model *) {
    return tagline_check(call->files, call->file_count, call->options);
}

static tagline_status convert(const Invocation *call, const tagline_model *) {
    return tagline_convert(call->files[0], call->options);
}

static tagline_status info(const Invocation *call, const tagline_model *model) {
    return tagline_info(model, call->options);
}

/* clang-format off */
const Command COMMANDS[] = {
    {"train", TAGLINE_TRAIN, false, SIZE_MAX, train, "FILE... -o MODEL",
     "train a model on labelled files",
     "Trains a model, and keeps the epoch that scores best on the dev data. Ctrl-C\n"
     "keeps the best model so far as MODEL.partial, and --resume goes on from there.\n",
     "  tagline train train.txt -o ner.tagline\n"
     "  tagline train train.txt --dev dev.txt --vectors glove.txt.gz -o ner.tagline\n"
     "  tagline train treebank.conllu --label upos,feats -o morphology.tagline\n"},
    {"tag", TAGLINE_TAG, true, SIZE_MAX, tag, "MODEL [FILE...]",
     "tag text",
     "Tags running text, tokens or records, and writes the results in input order.\n",
     "  echo \"Ada Lovelace visited Paris.\" | tagline tag ner.tagline\n"
     "  tagline tag ner.tagline letters.txt --to redacted -o redacted.txt\n"},
    {"eval", TAGLINE_EVAL, true, 1, eval, "MODEL [FILE]",
     "tag a labelled file and score the result",
     "Tags a labelled file, and scores the model's tags against the file's.\n",
     "  tagline eval ner.tagline test.txt\n"
     "  tagline eval ner.tagline test.txt --html report.html\n"},
    {"score", TAGLINE_SCORE, false, 1, score, "[FILE]",
     "score a file of gold and predicted tags",
     "Scores a file whose last two columns are gold and predicted tags, and prints\n"
     "conlleval's report.\n",
     "  tagline score predictions.txt --json\n"},
    {"check", TAGLINE_CHECK, false, SIZE_MAX, check, "[FILE...]",
     "describe a corpus and list its problems",
     "Describes labelled files, and lists their problems by line.\n",
     "  tagline check train.txt dev.txt test.txt\n"},
    {"convert", TAGLINE_CONVERT, false, 1, convert, "[FILE]",
     "rewrite a corpus in another format or tag scheme",
     "Rewrites a labelled file in another format or tag scheme.\n",
     "  tagline convert export.json --to columns -o train.txt\n"
     "  tagline convert train.txt --to columns --scheme iobes\n"},
    {"info", TAGLINE_INFO, true, 0, info, "MODEL",
     "show what a model holds",
     "Shows a model's labels, settings, size, training data and dev score.\n",
     "  tagline info ner.tagline --json\n"},
    {},
};
/* clang-format on */

tagline_status command_run(const Invocation *call) {
    tagline_model *model = nullptr;
    tagline_status status = call->model_path ? tagline_model_load(call->model_path, &model) : TAGLINE_OK;
    if (status == TAGLINE_OK)
        status = call->command->run(call, model);
    tagline_model_free(model);
    return status;
}
