#include "text/source.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"

enum { ARCHIVE_BLOCK = 64 << 10, LONGEST_LISTING = 400, PATIENCE_MS = 2 };

static Status fail_archive(const Source *source) {
    const char *cause = archive_error_string(source->archive);
    if (archive_errno(source->archive) == ENOMEM)
        return fail_memory();
    return fail_at(source->path, 0, "cannot unpack it (%s); it may be damaged or cut short",
                   cause ? cause : "no cause given");
}

/* Starts, or starts again, at the top of the file. */
static Status open_archive(Source *source, bool has_members) {
    if (source->archive) {
        archive_read_free(source->archive);
        lseek(source->descriptor, 0, SEEK_SET);
    }
    struct archive *archive = source->archive = archive_read_new();
    if (!archive)
        return fail_memory();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_empty(archive);
    if (has_members) {
        archive_read_support_format_zip(archive);
        archive_read_support_format_tar(archive);
    } else {
        archive_read_support_format_raw(archive);
    }
    bool is_open = archive_read_open_fd(archive, source->descriptor, ARCHIVE_BLOCK) == ARCHIVE_OK;
    return is_open ? TAGLINE_OK : fail_archive(source);
}

/* What macOS adds to an archive by itself. */
static bool is_clutter(const char *name) {
    const char *slash = strrchr(name, '/'), *base = slash ? slash + 1 : name;
    return slice_starts_with(slice_of(base), "._") || strcmp(base, ".DS_Store") == 0;
}

/* Moves to the next file in the archive. Its name is null at the end. */
static Status next_member(Source *source, const char **name) {
    for (;;) {
        struct archive_entry *entry;
        int outcome = archive_read_next_header(source->archive, &entry);
        *name = nullptr;
        if (outcome == ARCHIVE_EOF)
            return TAGLINE_OK;
        if (outcome < ARCHIVE_WARN)
            return fail_archive(source);
        const char *path = archive_entry_pathname(entry);
        *name = !path ? "?" : slice_starts_with(slice_of(path), "./") ? path + 2 : path;
        if (archive_entry_filetype(entry) == AE_IFREG && !is_clutter(*name))
            return TAGLINE_OK;
    }
}

/* Stops at the member called `wanted`, or else counts and lists them all. */
static Status scan_members(Source *source, const char *wanted, Buffer *listing, size_t *count) {
    TRY(open_archive(source, true));
    for (;; ++*count) {
        const char *name;
        TRY(next_member(source, &name));
        if (!name)
            return buffer_status(listing);
        if (wanted && strcmp(name, wanted) == 0) {
            buffer_add_string(&source->name, name);
            return buffer_status(&source->name);
        }
        if (listing->size < LONGEST_LISTING)
            buffer_printf(listing, "%s%s", *count ? ", " : "", name);
    }
}

static Status open_only_member(Source *source) {
    const char *name;
    TRY(open_archive(source, true));
    TRY(next_member(source, &name));
    buffer_add_string(&source->name, name ? name : "");
    return TAGLINE_OK;
}

static Status choose_member(Source *source, const char *wanted, Buffer *listing) {
    size_t count = 0;
    TRY(scan_members(source, wanted, listing, &count));
    if (source->name.size)
        return TAGLINE_OK;
    if (count == 0)
        return fail_at(source->path, 0, "this archive holds no file");
    if (count == 1 && !wanted)
        return open_only_member(source);
    return fail_at(source->path, 0, "%s; write ARCHIVE:MEMBER with one of its %zu: %.*s%s",
                   wanted ? "the archive has no such file" : "this archive holds several files", count,
                   (int)listing->size, listing->data, listing->size >= LONGEST_LISTING ? " ..." : "");
}

/* libarchive gives names in the thread's locale, and they must be UTF-8 whatever the host has set. */
static Status open_member(Source *source, const char *wanted) {
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr), before = uselocale(utf8);
    Buffer listing = {};
    Status status = choose_member(source, wanted, &listing);
    buffer_free(&listing);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return status;
}

static Status open_compressed(Source *source) {
    const char *name;
    TRY(open_archive(source, false));
    TRY(next_member(source, &name));
    if (name)
        return TAGLINE_OK;
    archive_read_free(source->archive); /* it held nothing, and the descriptor is at its end too */
    source->archive = nullptr;
    return TAGLINE_OK;
}

Status source_open(Source *source, const char *path) {
    char room[PATH_MAX];
    const char *member, *file = path_file(path, room, &member);
    *source = (Source){.path = path};
    source->descriptor =
        strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(file, O_RDONLY | O_CLOEXEC);
    struct stat about;
    if (source->descriptor < 0 || fstat(source->descriptor, &about) != 0)
        return fail_io(path, "read", errno);
    if (S_ISDIR(about.st_mode))
        return fail_io(path, "read", EISDIR);
    source->is_stream = !S_ISREG(about.st_mode);

    Slice name = path_without_compression(slice_of(file));
    if (member || path_is_archive(name))
        TRY(open_member(source, member));
    else {
        buffer_add_slice(&source->name, name);
        if (name.size < strlen(file))
            TRY(open_compressed(source));
    }
    return buffer_status(&source->name);
}

static bool is_ready(const Source *source, int milliseconds) {
    return poll(&(struct pollfd){.fd = source->descriptor, .events = POLLIN}, 1, milliseconds) > 0;
}

Status source_read(Source *source, char *bytes, size_t *size) {
    ssize_t count;
    if (source->archive) {
        if ((count = archive_read_data(source->archive, bytes, *size)) < 0)
            return fail_archive(source);
    } else {
        while ((count = read(source->descriptor, bytes, *size)) < 0)
            if (errno == EAGAIN)
                is_ready(source, -1);
            else if (errno != EINTR)
                return fail_io(source->path, "read", errno);
    }
    *size = (size_t)count;
    return TAGLINE_OK;
}

/* A busy writer gets a moment to refill the pipe. */
bool source_is_dry(const Source *source) {
    return source->is_stream && !is_ready(source, PATIENCE_MS);
}

void source_close(Source *source) {
    if (source->archive)
        archive_read_free(source->archive);
    if (source->descriptor >= 0)
        close(source->descriptor);
    buffer_free(&source->name);
}
