#include "arguments.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    OPTION_CAPACITY = 160,
    FIRST_CODE = 256, /* getopt_long() gives FIRST_CODE + i for option i, or its letter */
    NAME_CAPACITY = 40,
};

enum { QUIET, HELP, VERSION, OWN_OPTION_COUNT };

static const tagline_option OWN_OPTIONS[] = {
    [QUIET] = {"quiet", nullptr, "show only warnings and errors", ~0U, 'q', false},
    [HELP] = {"help", nullptr, "show this help", ~0U, 'h', false},
    [VERSION] = {"version", nullptr, "show the version", ~0U, 0, false},
};

const tagline_option *option_at(size_t index) {
    size_t count = 0;
    while (count <= index && tagline_option_at(count))
        count++;
    if (index < count)
        return tagline_option_at(index);
    return index - count < OWN_OPTION_COUNT ? &OWN_OPTIONS[index - count] : nullptr;
}

/* Mistakes */

[[gnu::format(printf, 1, 2)]] static Action refuse(const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (unsigned char *at = (unsigned char *)message; *at; at++)
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0) /* the control codes U+0080 to U+009F */
            at[0] = at[1] = '?';
        else if (*at < ' ' || *at == 0x7F)
            *at = '?';
    fprintf(stderr, "tagline: %s\n", message);
    return ACTION_REFUSE;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The fewest insertions, deletions and changes that turn `a` into `b`. */
static size_t edit_distance(const char *a, const char *b) {
    size_t width = least(strlen(b), NAME_CAPACITY), row[NAME_CAPACITY + 1];
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t changed = diagonal + (*a != b[j - 1]);
            diagonal = row[j];
            row[j] = least(changed, 1 + least(row[j], row[j - 1]));
        }
    }
    return row[width];
}

/* The name that a mistyped word most likely stands for. */
typedef struct {
    const char *typed, *name;
    size_t distance;
} Suggestion;

static void consider(Suggestion *best, const char *name) {
    size_t size = strlen(best->typed), distance = edit_distance(best->typed, name);
    bool starts_alike = size >= 3 && strncmp(best->typed, name, least(size, strlen(name))) == 0;
    bool is_close = starts_alike || distance <= least(2, size / 2);
    if (is_close && (!best->name || distance < best->distance))
        *best = (Suggestion){best->typed, name, distance};
}

static Action refuse_command(const char *word) {
    Suggestion best = {.typed = word};
    for (const Command *command = COMMANDS; command->name; command++)
        consider(&best, command->name);
    if (best.name)
        return refuse("there is no command '%.60s'; did you mean '%s'?", word, best.name);
    return refuse(word[0] == '-' ? "a command comes before '%.60s'; see `tagline --help`"
                                 : "there is no command '%.60s'; see `tagline --help`",
                  word);
}

static Action refuse_long_option(const Command *command, const char *word) {
    char name[NAME_CAPACITY];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    Suggestion best = {.typed = name};
    const tagline_option *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if (option->commands & command->bit)
            consider(&best, option->name);
    if (best.name)
        return refuse("%s has no option --%s; did you mean --%s?", command->name, name, best.name);
    return refuse("%s has no option --%s; see `tagline %s --help`", command->name, name, command->name);
}

/* Options */

/* One command's options, as getopt_long() wants them. */
typedef struct {
    struct option names[OPTION_CAPACITY + 1];
    char letters[2 * OPTION_CAPACITY + 2];
} GetoptTables;

static int code_of(const tagline_option *option, size_t index) {
    return option->letter ? option->letter : FIRST_CODE + (int)index;
}

static void fill_tables(GetoptTables *tables, const Command *command) {
    *tables = (GetoptTables){.letters = ":"};
    struct option *name = tables->names;
    char *letter = tables->letters + 1;
    const tagline_option *option;
    for (size_t i = 0; i < OPTION_CAPACITY && (option = option_at(i)); i++) {
        if (!(option->commands & command->bit))
            continue;
        *name++ = (struct option){option->name, option->value ? required_argument : no_argument, nullptr,
                                  code_of(option, i)};
        if (option->letter)
            *letter++ = option->letter;
        if (option->letter && option->value)
            *letter++ = ':';
    }
}

static const tagline_option *option_with_code(const Command *command, int code) {
    const tagline_option *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if (option->commands & command->bit && code_of(option, i) == code)
            break;
    return option;
}

/* Explains why getopt_long() gave up on `word`. */
static Action refuse_option(const Command *command, const char *word) {
    if (optopt == 0)
        return refuse_long_option(command, word);
    const tagline_option *option = option_with_code(command, optopt);
    if (!option)
        return refuse("%s has no option -%c; see `tagline %s --help`", command->name,
                      optopt > 0 && optopt < 0x80 ? optopt : '?', command->name);
    if (option->value)
        return refuse("--%s needs a value; give --%s %s", option->name, option->name, option->value);
    return refuse("--%s takes no value; give it alone", option->name);
}

static Action set_option(Invocation *call, const char *name, const char *value) {
    if (tagline_options_set(call->options, name, value) != TAGLINE_OK)
        return refuse("%s", tagline_error());
    return ACTION_RUN;
}

static Action take_option(Invocation *call, const tagline_option *option, const char *value) {
    if (option == &OWN_OPTIONS[HELP])
        return ACTION_HELP;
    if (option == &OWN_OPTIONS[VERSION])
        return ACTION_VERSION;
    if (option == &OWN_OPTIONS[QUIET])
        call->quiet = true;
    else if (strcmp(option->name, "output") == 0)
        call->output = strcmp(value, "-") == 0 ? nullptr : value;
    else
        return set_option(call, option->name, value);
    return ACTION_RUN;
}

/* The whole line */

static Action take_operands(Invocation *call, const char *const *words, size_t count) {
    static const char *const STANDARD_INPUT[] = {"-"};
    const Command *command = call->command;
    if (command->takes_model) {
        if (count == 0)
            return refuse("the model is missing; use `tagline %s %s`", command->name, command->operands);
        call->model_path = *words++;
        count--;
    }
    if (count > command->most_files)
        return refuse("'%.200s' is one file too many; use `tagline %s %s`", words[command->most_files],
                      command->name, command->operands);
    call->files = count ? words : STANDARD_INPUT;
    call->file_count = count ? count : 1;
    if (command->bit == TAGLINE_TRAIN && !call->output)
        return refuse("train needs a file for the model; add -o MODEL");
    return call->output ? set_option(call, "output", call->output) : ACTION_RUN;
}

/* `words` starts with the command's name. */
static Action parse_command(int count, char **words, Invocation *call) {
    GetoptTables tables;
    fill_tables(&tables, call->command);
    for (int code; (code = getopt_long(count, words, tables.letters, tables.names, nullptr)) != -1;) {
        const tagline_option *option = option_with_code(call->command, code);
        Action action = option ? take_option(call, option, option->value ? optarg : "on")
                               : refuse_option(call->command, words[optind - 1]);
        if (action != ACTION_RUN)
            return action;
    }
    return take_operands(call, (const char *const *)words + optind, (size_t)(count - optind));
}

static const Command *command_named(const char *name) {
    for (const Command *command = COMMANDS; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return nullptr;
}

Action arguments_parse(int count, char **words, Invocation *call) {
    if (count < 2)
        return refuse("a command is missing; see `tagline --help`");
    const char *first = words[1];
    if (strcmp(first, "--version") == 0)
        return ACTION_VERSION;
    bool wants_help = strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0;
    if (wants_help && count == 2)
        return ACTION_HELP;
    const char *name = wants_help ? words[2] : first;
    call->command = command_named(name);
    if (!call->command)
        return refuse_command(name);
    return wants_help ? ACTION_HELP : parse_command(count - 1, words + 1, call);
}
