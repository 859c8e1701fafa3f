/* Judges what spirv-opt wrote: it must be valid, and compute what its input does. */
#pragma once

#include "harnesses/oracles/verdict.h"
#include "harnesses/test_case.h"

/* How hard to look. */
struct effort {
    struct trial_options options;
    struct input_set first;
    uint32_t sets;
};

/* What a fuzzer can afford beside one run of the optimizer. */
struct effort effort_for_fuzzing(const struct test_case *test);

/* These two are in the order that they must be asked. */
struct verdict judge_validity(const struct test_case *test, struct words output);
struct verdict judge_values(const struct test_case *test, struct words output,
                            struct effort effort);
