#include "base/path.h"

#include <stdio.h>
#include <sys/stat.h>

bool path_has_suffix(Slice name, const char *suffix) {
    size_t size = strlen(suffix);
    return name.size >= size && slice_is_caseless(slice_between(name, name.size - size, name.size), suffix);
}

Slice path_without_compression(Slice name) {
    static const char *const SUFFIXES[] = {".gz", ".zst", ".xz", ".bz2"};
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++)
        if (path_has_suffix(name, SUFFIXES[i]))
            return slice_between(name, 0, name.size - strlen(SUFFIXES[i]));
    return name;
}

bool path_is_archive(Slice name) {
    return path_has_suffix(name, ".zip") || path_has_suffix(name, ".tar") || path_has_suffix(name, ".tgz");
}

const char *path_file(const char *path, char room[PATH_MAX], const char **member) {
    struct stat about;
    const char *colon = strchr(path, ':');
    if (colon && stat(path, &about) == 0)
        colon = nullptr;
    for (; colon; colon = strchr(colon + 1, ':')) {
        size_t size = MIN((size_t)(colon - path), PATH_MAX - 1);
        memcpy(room, path, size);
        room[size] = '\0';
        if (stat(room, &about) == 0 && S_ISREG(about.st_mode))
            break;
    }
    if (member)
        *member = colon ? colon + 1 : nullptr;
    return colon ? room : path;
}

void path_read_line(const char *path, char *line, int capacity) {
    FILE *file = fopen(path, "re");
    if (!file || !fgets(line, capacity, file))
        line[0] = '\0';
    if (file)
        fclose(file);
}
