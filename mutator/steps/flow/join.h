/* Blocks that branches lead to, with the phis that the scope's registers need there. A register is
 * a place whose home is its current value. */
#pragma once

#include "mutator/steps/writing/expressions.h"
#include "mutator/steps/writing/places.h"

struct arrival {
    struct block *source;
    struct inst **homes; /* of each place */
};

struct join {
    struct inst *label;
    uint32_t places;
    /* Only then may some invocations jump here and others not. A construct decides it before its
     * first statement, because in a loop that statement runs again after the jump. */
    bool may_diverge;
    LIST(struct arrival) arrivals;
};

/* For the places and the divergence that the cursor has now. */
struct join join_new(struct writer *w);
/* Notes an edge from the cursor's block. Returns the label for its terminator. */
struct inst *join_arrive(struct writer *w, struct join *join);
/* Ends the cursor's block with a branch there. */
void join_branch(struct writer *w, struct join *join);
/* Ends it with a choice between two. */
void join_choose(struct writer *w, struct inst *condition, struct join *if_true,
                 struct join *if_false);
/* Starts its block, once it has all its edges and at least one. */
struct block *join_start(struct writer *w, const struct join *join);
/* A phi at the cursor for one register, which becomes its home. */
void join_build_phi(struct writer *w, const struct join *join, uint32_t place);

/* Offers a few new places, most of them registers. Returns the scope before that. */
struct writer_scope registers_open(struct writer *w);
/* Observes them, and closes the scope. */
void registers_close(struct writer *w, struct writer_scope scope);
