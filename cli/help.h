#pragma once

#include "commands.h"

/* Prints a command's help, or the list of commands for null. */
void help_print(const Command *command);
