/* From the words of a command line to an Invocation. */
#pragma once

#include "commands.h"

typedef enum { ACTION_RUN, ACTION_HELP, ACTION_VERSION, ACTION_REFUSE } Action;

/* Fills `call`, whose options exist already. Before ACTION_REFUSE it prints the reason. */
Action arguments_parse(int count, char **words, Invocation *call);

/* The library's options and then the command line's own; null past the last. */
const tagline_option *option_at(size_t index);
