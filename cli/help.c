#include "help.h"

#include <stdio.h>
#include <string.h>

#include "arguments.h"

enum { PAGE_WIDTH = 80, HELP_COLUMN = 28 };

static void print_overview() {
    puts("tagline finds names, chunks and parts of speech in text, after learning them\n"
         "from your labelled examples.\n\n"
         "Usage: tagline COMMAND [OPTION...] [FILE...]\n\n"
         "Commands:");
    for (const Command *command = COMMANDS; command->name; command++)
        printf("  %-9s %s\n", command->name, command->summary);
    puts("\nExamples:\n"
         "  tagline train train.txt --dev dev.txt -o ner.tagline\n"
         "  echo \"Ada Lovelace visited Paris.\" | tagline tag ner.tagline\n"
         "  tagline eval ner.tagline test.txt\n\n"
         "`tagline COMMAND --help` lists a command's options, and `tagline --version`\n"
         "shows the version.");
}

/* Prints `text` in the right-hand column, on a line that is `column` wide so far. */
static void print_wrapped(const char *text, int column) {
    for (bool is_first = true; *text; is_first = false) {
        int size = (int)strcspn(text, " ");
        if (is_first ? column + 2 > HELP_COLUMN : column + 1 + size > PAGE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", size, text);
        text += size + (text[size] == ' ');
    }
    putchar('\n');
}

static void print_option(const tagline_option *option) {
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s", option->name);
    if (option->value)
        column += printf(" %s", option->value);
    print_wrapped(option->help, column);
}

static void print_options(const Command *command, bool settings, const char *heading) {
    const tagline_option *option;
    for (size_t i = 0; (option = option_at(i)); i++) {
        if (!(option->commands & command->bit) || option->is_setting != settings)
            continue;
        fputs(heading, stdout);
        heading = "";
        print_option(option);
    }
}

void help_print(const Command *command) {
    if (!command) {
        print_overview();
        return;
    }
    printf("Usage: tagline %s %s [OPTION...]\n\n%s", command->name, command->operands, command->details);
    if (command->most_files)
        puts("With - or no file, it reads standard input.");
    printf("\nExamples:\n%s", command->examples);
    print_options(command, false, "\nOptions (defaults in brackets):\n");
    print_options(command, true, "\nSettings (the preset gives each a value, and the model stores it):\n");
}
