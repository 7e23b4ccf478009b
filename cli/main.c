/* The process: signals, standard output and the exit status. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "arguments.h"
#include "display.h"
#include "help.h"

enum { EXIT_USAGE = 2 };

static atomic_int stop_signal;
static atomic_long stop_time;

static void die_of(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

/* The first signal asks training to stop. Another ends the process, unless it is so early that it may be the
 * same one, sent to both the process and its group. */
static void ask_to_stop(int number) {
    if (!stop_signal) {
        stop_time = time(nullptr);
        stop_signal = number;
    } else if (time(nullptr) - stop_time > 1) {
        die_of(number);
    }
}

/* Until it has read its input and set out, training has nothing to save, and a signal just ends it. */
static bool listen_to_training(const tagline_event *event, void *display) {
    static bool catches_signals;
    if (event->kind == TAGLINE_EVENT_PROGRESS && !catches_signals && !strstr(event->message, "reading")) {
        struct sigaction action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART};
        sigaction(SIGINT, &action, nullptr);
        sigaction(SIGTERM, &action, nullptr);
        catches_signals = true;
    }
    display_event(display, event);
    return !stop_signal;
}

static bool listen_to_others(const tagline_event *event, void *display) {
    display_event(display, event);
    return true;
}

/* Unbuffered: the library writes in large pieces, and a program at the other end may await each. */
static int write_results(const char *bytes, size_t size, void *) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(STDOUT_FILENO, bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

static void explain_waiting(const Invocation *call, Display *display) {
    if (call->command->most_files && strcmp(call->files[0], "-") == 0 && isatty(STDIN_FILENO))
        display_event(display,
                      &(tagline_event){.kind = TAGLINE_EVENT_NOTE,
                                       .message = "reading from the keyboard; Ctrl-D ends the input"});
}

static bool is_standard_output(const char *path) {
    struct stat in, out;
    return path && (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &in) : stat(path, &in)) == 0 &&
           fstat(STDOUT_FILENO, &out) == 0 && S_ISREG(out.st_mode) && in.st_dev == out.st_dev &&
           in.st_ino == out.st_ino;
}

/* After `tag MODEL FILE >> FILE`, it would read its own results until the disk is full. */
static bool writes_to_an_input(const Invocation *call) {
    bool is_input = is_standard_output(call->model_path);
    for (size_t i = 0; call->command->most_files && i < call->file_count; i++)
        is_input |= is_standard_output(call->files[i]);
    return is_input && !call->output;
}

static int run(const Invocation *call) {
    bool trains = call->command->bit == TAGLINE_TRAIN;
    /* A closed pipe ends a filter quietly, but must not cost a training run. */
    signal(SIGPIPE, trains ? SIG_IGN : SIG_DFL);
    signal(SIGXFSZ, SIG_IGN); /* a file past its size limit is a failed write like any other */

    Display display = display_new(call->quiet, call->output != nullptr);
    tagline_options_listen(call->options, trains ? listen_to_training : listen_to_others, &display);
    tagline_options_write_to(call->options, write_results, nullptr, isatty(STDOUT_FILENO));
    if (writes_to_an_input(call)) {
        display_error(&display, "standard output: this is also an input; send the results to another file");
        return EXIT_FAILURE;
    }
    explain_waiting(call, &display);

    tagline_status status = command_run(call);
    display_erase_bar(&display);
    if (status == TAGLINE_OK)
        return EXIT_SUCCESS;
    display_error(&display, tagline_error());
    if (stop_signal)
        die_of(stop_signal); /* so that a shell's loop stops too */
    return status == TAGLINE_ERROR_USAGE ? EXIT_USAGE : EXIT_FAILURE;
}

static int act(Action action, const Invocation *call) {
    if (action == ACTION_RUN)
        return run(call);
    if (action == ACTION_REFUSE)
        return EXIT_USAGE;
    if (action == ACTION_HELP)
        help_print(call->command);
    else
        printf("tagline %s\n", tagline_version());
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_SUCCESS;
    perror("standard output: cannot write");
    return EXIT_FAILURE;
}

int main(int count, char **words) {
    Invocation call = {.options = tagline_options_new()};
    if (!call.options) {
        fprintf(stderr, "%s\n", tagline_error());
        return EXIT_FAILURE;
    }
    int exit_status = act(arguments_parse(count, words, &call), &call);
    tagline_options_free(call.options);
    return exit_status;
}
