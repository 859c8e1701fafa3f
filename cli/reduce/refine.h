/* From a harness's raw finding to a finished one. See docs/reduction.md. */
#pragma once

#include <stdbool.h>

/* Blames, reduces and signs it, and writes the result in `new_folder`, which it makes. It stops by
 * the deadline, which is on the clock of now(), with its best result. Returns false if the finding
 * does not show, or cannot be read or written.
 *
 * A finding whose target is "command" needs the keys `command` and, if there is one, `then`. */
bool refine_finding(const char *raw_folder, const char *new_folder, double deadline);
