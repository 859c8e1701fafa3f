/* `run --results`. */
#pragma once

#include <jansson.h>

/* Runs each file, and each module in each folder, on the drivers, unless the results file has it
 * already. `env` and `drivers` may be NULL. Returns an exit status. */
int record_results(const json_t *paths, const char *env, const char *drivers, const char *output);
