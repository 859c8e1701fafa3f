/* A results file: one line of JSON for each module on each driver. See docs/drivers.md. */
#pragma once

#include "harnesses/drivers/answer.h"
#include "harnesses/test_case.h"

#include <stdio.h>

struct result {
    char *source; /* the module's file */
    struct test_case test;
    uint32_t input_set;
    struct driver_identity driver;
    struct answer answer;
};

struct results_file {
    const char *path;
    FILE *stream;
    size_t line;
    off_t start, end; /* of the last result read */
};

/* Refuses a file that cannot be opened. For adding, it is made if need be, and locked. */
struct results_file results_open(const char *path, bool is_for_adding);
/* False at the end, or at a last line that was cut short. Refuses any other wrong line. */
bool results_read(struct results_file *file, struct result *result);
/* After all have been read. It is on disk when this returns. */
void results_write(struct results_file *file, const struct result *result);
void result_free(struct result *result);

/* The same for one module with the same settings. */
uint64_t case_hash(const struct test_case *test);
