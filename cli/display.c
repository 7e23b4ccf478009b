#include "display.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define BOLD "\033[1m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define PLAIN "\033[0m"
#define ERASE_TO_END "\033[K"

static constexpr int BAR_WIDTH = 30;
static constexpr int DURATION_CAPACITY = 32;

static constexpr double SECONDS_PER_DRAW = 0.1;

Display display_new(bool quiet, bool wants_bar) {
    const char *terminal = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    bool is_terminal = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    return (Display){.quiet = quiet,
                     .has_bar = is_terminal && wants_bar,
                     .has_colour = is_terminal && !(no_colour && *no_colour)};
}

static const char *style(const Display *display, const char *code) {
    return display->has_colour ? code : "";
}

/* "4.2s", "3m05s" or "1h20m". */
static const char *spell_duration(double seconds, int decimals, char text[DURATION_CAPACITY]) {
    long whole = lround(fmin(seconds, 1e9));
    if (whole < 60)
        snprintf(text, DURATION_CAPACITY, "%.*fs", decimals, seconds);
    else if (whole < 3600)
        snprintf(text, DURATION_CAPACITY, "%ldm%02lds", whole / 60, whole % 60);
    else
        snprintf(text, DURATION_CAPACITY, "%ldh%02ldm", whole / 3600, whole / 60 % 60);
    return text;
}

/* The bar */

static int terminal_width() {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

static bool is_time_to_draw(Display *display) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
    if (now < display->next_draw)
        return false;
    display->next_draw = now + SECONDS_PER_DRAW;
    return true;
}

/* "training [=========>          ]  48%  12s left", cut so that the terminal never wraps it. */
static void draw_bar(Display *display, const tagline_event *event) {
    char bar[BAR_WIDTH + 16] = "...", left[DURATION_CAPACITY] = "", line[256];
    if (!isnan(event->fraction)) {
        double fraction = fmax(0, fmin(1, event->fraction));
        char cells[BAR_WIDTH + 1] = "";
        memset(cells, '=', (size_t)(fraction * BAR_WIDTH));
        snprintf(bar, sizeof bar, "[%-*s] %3d%%", BAR_WIDTH, cells, (int)(100 * fraction));
    }
    if (isfinite(event->seconds_left))
        spell_duration(fmax(0, event->seconds_left), 0, left);
    snprintf(line, sizeof line, "%.100s %s  %s%s", event->message, bar, left, *left ? " left" : "");
    fprintf(stderr, "\r%.*s" ERASE_TO_END, terminal_width() - 1, line);
    display->bar_is_shown = true;
}

void display_erase_bar(Display *display) {
    if (display->bar_is_shown)
        fputs("\r" ERASE_TO_END, stderr);
    display->bar_is_shown = false;
    display->next_draw = 0;
}

/* Lines */

/* The columns of the language models and of the dev data appear only where those exist. */
static void print_epoch(Display *display, const tagline_epoch *epoch) {
    bool has_perplexity = !isnan(epoch->perplexity), has_dev = !isnan(epoch->dev_score);
    if (!display->heading_is_shown)
        fprintf(stderr, "%s%9s%10s%s%s%10s%8s%s\n", style(display, BOLD), "epoch", "loss",
                has_perplexity ? "  perplexity" : "", has_dev ? "  dev score" : "", "tokens/s", "time",
                style(display, PLAIN));
    display->heading_is_shown = true;

    char number[32], perplexity[32] = "", dev_score[32] = "", time[DURATION_CAPACITY];
    snprintf(number, sizeof number, "%d/%d", epoch->number, epoch->count);
    if (has_perplexity)
        snprintf(perplexity, sizeof perplexity, " %11.1f", epoch->perplexity);
    if (has_dev)
        snprintf(dev_score, sizeof dev_score, " %10.2f", epoch->dev_score);
    fprintf(stderr, "%9s %9.4f%s%s %9.0f %7s", number, epoch->loss, perplexity, dev_score,
            epoch->tokens_per_s, spell_duration(epoch->seconds, 1, time));
    if (has_dev && epoch->is_best)
        fprintf(stderr, "  %sbest%s", style(display, GREEN), style(display, PLAIN));
    fputc('\n', stderr);
}

void display_event(Display *display, const tagline_event *event) {
    if (display->quiet && event->kind != TAGLINE_EVENT_WARNING)
        return;
    if (event->kind == TAGLINE_EVENT_PROGRESS) {
        if (display->has_bar && is_time_to_draw(display))
            draw_bar(display, event);
        return;
    }
    display_erase_bar(display);
    if (event->kind == TAGLINE_EVENT_EPOCH)
        print_epoch(display, &event->epoch);
    else if (event->kind == TAGLINE_EVENT_WARNING)
        fprintf(stderr, "%swarning:%s %s\n", style(display, YELLOW), style(display, PLAIN), event->message);
    else
        fprintf(stderr, "%s\n", event->message);
}

void display_error(Display *display, const char *message) {
    display_erase_bar(display);
    fprintf(stderr, "%s%s%s\n", style(display, RED), message, style(display, PLAIN));
}
