/* Structured code that takes a walk, and so computes its hash. */
#pragma once

#include "mutator/steps/structure/layout.h"
#include "mutator/steps/structure/walk.h"

struct walk_code {
    struct layout layout;
    struct walk walk;
    struct growth growth;

    /* By node, once it is built. */
    block_list nodes;
    struct inst **hashes;
};

/* Changes nothing. A graph whose last node is_last goes inline, and any other in a function. */
bool walk_code_plan(struct step_context *cx, const struct graph *graph, uint32_t depth,
                    struct walk_code *code);

struct walk_result {
    struct inst *hash;        /* the call, if there is one */
    struct inst *is_expected; /* a boolean, true on any correct device */
};

/* `seed` holds the walk's. Inline, the cursor is at the end of a block without a terminator, before
 * and after. That must be in no continue construct, where a merge block may not be unreachable.
 * Invocations that differ in the low bits of `index`, a defined uint or NULL, take different paths.
 */
struct walk_result walk_code_build(struct step_context *cx, struct walk_code *code,
                                   struct builder *b, struct inst *seed, struct inst *index);
