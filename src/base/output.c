#include "base/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "base/path.h"

enum { SUFFIX_CAPACITY = 32 };

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Copies the name of the folder that `path` is in, and gives the name within it. */
static const char *split_path(const char *path, char folder[PATH_MAX]) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    snprintf(folder, PATH_MAX, "%.*s.", (int)(name - path), path);
    return name;
}

bool output_is_stream(const char *path) {
    struct stat file, standard;
    if (stat(path, &file) != 0 || S_ISDIR(file.st_mode))
        return false;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &standard) == 0 && is_same_file(&file, &standard))
            return true;
    return !S_ISREG(file.st_mode);
}

/* Swaps the new file for one without a name where the system has those, so that a killed process leaves
 * nothing behind. close_file() gives it the name back. */
static int hide_temporary(Output *output, int named, mode_t mode) {
    char folder[PATH_MAX];
    split_path(output->target, folder);
    int unnamed = access("/proc/self/fd", F_OK) ? -1 : open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    output->is_hidden = unnamed >= 0;
    if (!output->is_hidden)
        return named;
    close(named);
    unlink(output->temporary);
    return unnamed;
}

static bool reveal_temporary(const Output *output) {
    char handle[SUFFIX_CAPACITY];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", fileno(output->file));
    return !output->is_hidden ||
           linkat(AT_FDCWD, handle, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
}

/* Creates a new file beside the target, with the permissions of the file that it will replace. */
static Status open_temporary(Output *output, const struct stat *old) {
    const char *path = output->to.path;
    output->target = old ? realpath(path, nullptr) : strdup(path); /* a symbolic link stays one */
    size_t size = output->target ? strlen(output->target) + SUFFIX_CAPACITY : 0;
    if (!size || !(output->temporary = malloc(size)))
        return fail_memory();
    int descriptor = -1;
    while (descriptor < 0) {
        static _Atomic unsigned serial; /* a hidden file does not reserve its name against other threads */
        snprintf(output->temporary, size, "%s.%d-%u.tmp", output->target, (int)getpid(), serial++);
        descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
        if (descriptor < 0 && errno != EEXIST)
            return fail_io(path, "write", errno);
    }
    descriptor = hide_temporary(output, descriptor, old ? 0600 : 0666);
    if (old)
        fchmod(descriptor, old->st_mode & 0777);
    if (!(output->file = fdopen(descriptor, "w"))) {
        close(descriptor);
        unlink(output->temporary);
        return fail_memory();
    }
    return TAGLINE_OK;
}

Status output_open(Output *output, Destination to) {
    *output = (Output){.to = to};
    if (!to.path)
        return to.write ? TAGLINE_OK
                        : fail(TAGLINE_ERROR_USAGE, "nowhere to write; set the option \"output\"");
    output->to.is_terminal = false;
    struct stat old;
    bool exists = stat(to.path, &old) == 0;
    if (exists && (S_ISDIR(old.st_mode) || output_is_stream(to.path)))
        return (output->file = fopen(to.path, "ae")) ? TAGLINE_OK : fail_io(to.path, "write", errno);
    if (exists && access(to.path, W_OK) != 0)
        return fail_io(to.path, "write", errno);
    Status status = open_temporary(output, exists ? &old : nullptr);
    return status == TAGLINE_OK ? status : output_close(output, status);
}

Status output_write(Output *output, Slice bytes) {
    if (bytes.size == 0)
        return TAGLINE_OK;
    if (!output->file) {
        int number = output->to.write(bytes.data, bytes.size, output->to.context);
        return number ? fail_io("standard output", "write", number) : TAGLINE_OK;
    }
    bool written = fwrite(bytes.data, 1, bytes.size, output->file) == bytes.size &&
                   (output->temporary || fflush(output->file) == 0);
    return written ? TAGLINE_OK : fail_io(output->to.path, "write", errno);
}

Status output_drain(Output *output, Buffer *buffer) {
    TRY(buffer_status(buffer));
    Slice bytes = buffer_slice(buffer);
    buffer->size = 0;
    return output_write(output, bytes);
}

/* A rename lasts through a power cut only once its folder is synced. */
static void sync_folder_of(const char *path) {
    char name[PATH_MAX];
    split_path(path, name);
    int folder = open(name, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static Status close_file(Output *output, Status status) {
    const char *path = output->to.path;
    if (status == TAGLINE_OK && output->temporary &&
        (fflush(output->file) || fsync(fileno(output->file)) || !reveal_temporary(output)))
        status = fail_io(path, "write", errno);
    if (fclose(output->file) != 0 && status == TAGLINE_OK)
        status = fail_io(path, "write", errno);
    if (!output->temporary)
        return status;
    if (status == TAGLINE_OK && rename(output->temporary, output->target) != 0)
        status = fail_io(path, "write", errno);
    if (status == TAGLINE_OK)
        sync_folder_of(output->target);
    else
        unlink(output->temporary);
    return status;
}

Status output_close(Output *output, Status status) {
    if (output->file)
        status = close_file(output, status);
    free(output->target);
    free(output->temporary);
    *output = (Output){};
    return status;
}

Status output_save(Destination to, Buffer *buffer) {
    Output output;
    TRY(output_open(&output, to));
    return output_close(&output, output_drain(&output, buffer));
}

Status output_spares_inputs(const char *path, const char *const *inputs, size_t count) {
    struct stat out, in;
    if (!path || stat(path, &out) != 0 || !S_ISREG(out.st_mode))
        return TAGLINE_OK;
    for (size_t i = 0; i < count; i++) {
        char room[PATH_MAX];
        const char *file = inputs[i] ? path_file(inputs[i], room, nullptr) : nullptr;
        if (!file || (strcmp(file, "-") == 0 ? fstat(STDIN_FILENO, &in) : stat(file, &in)))
            continue;
        if (is_same_file(&in, &out))
            return fail_at(path, 0, "this is also an input, and would be overwritten; choose another name");
    }
    return TAGLINE_OK;
}

bool outputs_collide(const char *a, const char *b) {
    struct stat first, second;
    if (!a || !b)
        return false;
    if (stat(a, &first) == 0 && stat(b, &second) == 0)
        return S_ISREG(first.st_mode) && is_same_file(&first, &second);
    char folders[2][PATH_MAX];
    return strcmp(split_path(a, folders[0]), split_path(b, folders[1])) == 0 &&
           stat(folders[0], &first) == 0 && stat(folders[1], &second) == 0 && is_same_file(&first, &second);
}

/* Whether a name goes on as ".PID-SERIAL.tmp", and that process has ended. */
static bool is_abandoned(Slice suffix) {
    int process, serial;
    return slice_cut(&suffix, '.').size == 0 && suffix.data &&
           number_parse_whole(slice_cut(&suffix, '-'), &process) && suffix.data &&
           number_parse_whole(slice_cut(&suffix, '.'), &serial) && slice_equal(suffix, slice_of("tmp")) &&
           kill(process, 0) != 0 && errno == ESRCH;
}

void output_sweep(const char *path) {
    char folder_name[PATH_MAX];
    const char *name = split_path(path, folder_name);
    DIR *folder = opendir(folder_name);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (slice_starts_with(slice_of(entry->d_name), name) &&
            is_abandoned(slice_of(entry->d_name + strlen(name))))
            unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}
