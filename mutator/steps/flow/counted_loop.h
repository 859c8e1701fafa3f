/* Counted loops. A caller chooses a shape, begins the loop, writes its body and ends it. */
#pragma once

#include "mutator/steps/flow/branches.h"
#include "mutator/steps/flow/loop_shape.h"

struct counted_loop {
    struct loop_shape shape;
    struct scoped_value count; /* in the body */

    /* The rest is the loop's own. */
    struct writer_scope outside, inside;
    struct counter counter;
    struct inst *second_stride; /* of a second induction variable, or NULL */
    struct block *header;
    struct inst **phis; /* for each place; NULL where it has none */
    struct join merge, continuing;
    bool tests_old_count;
};

/* The loop must stay where it is until it has ended. */
void counted_loop_begin(struct writer *w, struct counted_loop *loop, struct loop_shape shape);
void counted_loop_end(struct writer *w, struct counted_loop *loop);
