/* Counters for new loops, in all the forms that an analysis of induction variables meets. */
#pragma once

#include "mutator/steps/step.h"

/* The blocks of a loop that is being built, and where it keeps what changes from trip to trip. */
struct loop_frame {
    struct block *preheader, *header, *latch;
    bool uses_variables; /* rather than phis */
};

/* A variable, or a phi that is written once a trip. */
struct cell {
    struct inst *home;
};

struct cell cell_open(const struct loop_frame *frame, struct inst *start);
/* A phi gives the value that the trip began with. */
struct inst *cell_read(struct builder *b, const struct cell *cell);
void cell_write(struct builder *b, const struct cell *cell, struct inst *value);

/* The numbers of a counter whose test holds until it has taken some steps, and never wraps. */
struct count_plan {
    uint64_t start, end, bound; /* `end` is the first count that fails the test */
    uint32_t stride;
    SpvOp step, goes_on;
    bool rises, is_signed; /* the sign is the type's, and need not be the comparison's */
};

/* For at most 30 steps if the width is 8. */
struct count_plan pick_count_plan(struct step_context *cx, uint32_t steps, uint32_t width);

struct counter {
    struct cell cell;
    struct inst *stride, *bound;
    SpvOp step, goes_on;
};

/* All but its cell. */
struct counter counter_of_plan(struct module *module, struct count_plan plan, struct inst *type);
/* A 32-bit counter that takes `steps` steps. */
struct counter pick_counter(struct step_context *cx, const struct loop_frame *frame,
                            uint32_t steps);
/* Returns the new count. */
struct inst *build_counter_step(struct builder *b, const struct counter *counter);
/* A comparison that is `truth` while the loop goes on. */
struct inst *build_counter_test(struct step_context *cx, struct builder *b,
                                const struct counter *counter, struct inst *count, bool truth);
