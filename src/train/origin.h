/* --init: a new model that starts where an old one, its origin, ended. New words and labels go after the old.
 */
#pragma once

#include "model/model.h"
#include "text/corpus.h"

/* Refuses a choice that would change the network's shape. */
Status origin_check_choices(const Model *origin, const SettingChoices *choices);

/* The origin settles what the user's options leave open: the field of the tags, and whether they are spans.
 */
ReadOptions origin_read_options(const Model *origin, ReadOptions given);

/* Refuses spans for a model of plain tags, and the reverse. */
Status origin_check_corpus(const Model *origin, const Corpus *corpus, const ReadOptions *given);

/* The origin's settings, but for those that suit a corpus. */
Settings origin_settings(const Model *origin);

/* Gives the model the origin's labels, vocabulary and tokeniser, and the file that they lie in. */
Status origin_hand_over(Model *origin, Model *model);

void origin_copy_weights(const Model *origin, Model *model);
