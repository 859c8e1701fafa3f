/* Whole files, and text in memory that the caller frees. Failures leave errno set. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Ends the program if an allocation failed. */
__attribute__((returns_nonnull)) void *must(void *allocation);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *format(const char *pattern, ...);

/* Followed by a NUL that *size leaves out. Fails with EFBIG past `most` bytes. */
char *read_file(const char *path, size_t most, size_t *size);

/* A regular file is replaced in one step, so a failure leaves the old one whole. */
bool write_file(const char *path, const void *data, size_t size);

bool make_directories(const char *path);
void remove_tree(const char *path);
