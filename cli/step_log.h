/* Log files: the library's log of steps, and hashes that tell whether a replay was faithful. */
#pragma once

#include "cli/input.h"

/* From malloc. */
char *log_hash_line(const char *name, const uint8_t *data, size_t size);
void write_step_log(const char *path, struct spvmut *mutator, const struct input *input,
                    const struct input *donor, struct spvmut_bytes mutant);
