/* The forms and sizes of counted loops. */
#pragma once

#include "mutator/steps/loops/counter.h"
#include "mutator/steps/writing/writer.h"

enum loop_test {
    TEST_IN_HEADER,
    TEST_AFTER_HEADER,
    TEST_BY_SELECTION, /* an if that breaks */
    TEST_IN_CONTINUE,
    TEST_IN_ONLY_BLOCK,
};

struct loop_shape {
    struct count_plan plan;
    struct inst *type; /* of the counter */
    uint32_t steps;
    enum loop_test test;
    bool unrolls;
    /* Otherwise it is canonical: one phi between constants, one exit, and all work in the body. */
    bool is_irregular;
};

/* The most steps that a loop at the cursor should take; 0 if that code runs too often for any. */
uint32_t loop_shape_most_steps(const struct writer *w);
/* Asks for `loops` loops, `depth` deep, whose code runs `repeats` times. */
bool loop_shape_may_grow(struct writer *w, uint32_t loops, uint32_t depth, double repeats,
                         uint32_t words);

struct loop_shape pick_irregular_loop(struct writer *w, uint32_t steps);
/* Its counter has 32 bits. With `counts_up`, that goes from 0 in steps of 1. */
struct loop_shape pick_canonical_loop(struct writer *w, uint32_t steps, bool counts_up);

/* The counts that the body sees, or with `has_end` the header. */
struct range_of_integers loop_shape_range(const struct loop_shape *shape, bool has_end);
/* Builds the OpLoopMerge. */
void loop_shape_write_merge(struct writer *w, const struct loop_shape *shape, struct inst *merge,
                            struct inst *continue_target);
