/* The commands: what each takes, and which call of the library does its work. */
#pragma once

#include "tagline.h"

typedef struct Invocation Invocation;

typedef struct {
    const char *name;
    tagline_command bit;
    bool takes_model; /* as its first operand */
    size_t most_files;
    tagline_status (*run)(const Invocation *call, const tagline_model *model);
    const char *operands, *summary, *details, *examples; /* for help */
} Command;

/* A command line, understood. */
struct Invocation {
    const Command *command;
    tagline_options *options;
    const char *model_path;
    const char *const *files; /* at least one; "-" if none was given */
    size_t file_count;
    const char *output; /* Null for standard output */
    bool quiet;
};

/* Ends with a command without a name. */
extern const Command COMMANDS[];

/* Loads the model, if the command takes one, and runs the command. */
tagline_status command_run(const Invocation *call);
