/* A status goes up the stack; its message waits in thread-local storage. */
#pragma once

#include "tagline.h"

typedef tagline_status Status;

#define PRINTF_LIKE(format_at) [[gnu::format(printf, (format_at), (format_at) + 1)]]

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        Status tried = (call);                                                                               \
        if (tried != TAGLINE_OK)                                                                             \
            return tried;                                                                                    \
    } while (0)

enum { MESSAGE_CAPACITY = 1024 };

/* Sets the message to "PATH:LINE: ...", without the path if it is null and the line if it is 0. */
PRINTF_LIKE(3) void error_set(const char *path, size_t line, const char *format, ...);
void error_set_system(const char *path, const char *action, int number);
const char *error_message();
int error_number(); /* the errno value behind the message, or 0 */

/* Each sets the message and gives the status. Macros, so that static analysis sees a failure. */
#define fail(status, ...) (error_set(nullptr, 0, __VA_ARGS__), (Status)(status))
#define fail_at(path, line, ...) (error_set(path, line, __VA_ARGS__), (Status)TAGLINE_ERROR_DATA)
#define fail_model(path, ...) (error_set(path, 0, __VA_ARGS__), (Status)TAGLINE_ERROR_MODEL)
#define fail_io(path, action, errno_value)                                                                   \
    (error_set_system(path, action, errno_value), (Status)TAGLINE_ERROR_IO)
#define fail_memory() fail(TAGLINE_ERROR_MEMORY, "out of memory")

/* An error on its way from one thread to another. */
typedef struct {
    Status status;
    char message[MESSAGE_CAPACITY];
    int number;
} SavedError;

void error_save(SavedError *saved, Status status);
Status error_restore(const SavedError *saved);
