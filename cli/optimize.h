/* Runs an optimizer in a process of its own, so that its crash or hang is a verdict. */
#pragma once

#include "harnesses/oracles/verdict.h"
#include "harnesses/test_case.h"

/* `program` is a spirv-opt, or NULL for the linked one. The verdict says why if there is no
 * output, which is from malloc. */
struct verdict optimize_apart(const struct test_case *test, const char *program,
                              struct words *output);
