#include "harnesses/support/files.h"

#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void *must(void *allocation)
{
    if (!allocation) {
        fputs("spirv-mutate: out of memory\n", stderr);
        _Exit(2);
    }
    return allocation;
}

char *format(const char *pattern, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, pattern);
    int length = vasprintf(&text, pattern, arguments);
    va_end(arguments);
    return must(length < 0 ? NULL : text);
}

char *read_file(const char *path, size_t most, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    /* Pages that the file does not fill are never touched, so the room is free. */
    char *data = must(malloc(most + 1));
    *size = fread(data, 1, most + 1, file);
    int error = ferror(file) ? errno : *size > most ? EFBIG : 0;
    fclose(file);
    if (error) {
        free(data);
        errno = error;
        return NULL;
    }
    data[*size] = '\0';
    return must(realloc(data, *size + 1));
}

static bool write_in_place(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written = fwrite(data, 1, size, file) == size;
    return fclose(file) == 0 && written;
}

bool write_file(const char *path, const void *data, size_t size)
{
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_in_place(path, data, size);
    char *temporary = format("%s.%d.tmp", path, getpid());
    bool written = write_in_place(temporary, data, size) && rename(temporary, path) == 0;
    int error = errno;
    if (!written)
        unlink(temporary);
    free(temporary);
    errno = error;
    return written;
}

bool make_directories(const char *path)
{
    char *prefix = format("%s/", path);
    bool made = true;
    for (char *slash = prefix; made && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        made = mkdir(prefix, 0777) == 0 || errno == EEXIST;
        *slash = '/';
    }
    free(prefix);
    return made;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
