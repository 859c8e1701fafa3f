/* What one call of a function runs, with all that it calls in turn. */
#pragma once

#include "mutator/steps/step.h"

struct call_tree {
    LIST(struct function *) functions; /* each once, callees first */
    inst_list globals;   /* the variables that they name, some perhaps several times */
    double instructions; /* as analysis/cost.h counts them */
    double repeats;      /* no instruction runs more often */
    uint32_t size, depth, nesting;
    bool ends_invocation;
    bool reaches_out; /* does more than compute, read buffers, and use Function variables */
};

/* False if it is too large to look at, recursive or opaque, or if `root` has no body. */
bool call_tree_survey(struct call_tree *tree, struct function *root);
bool call_tree_has(const struct call_tree *tree, const struct function *function);

/* Adds a new call to the cost. Its tree is one that can be surveyed, or a copy of one. */
void call_tree_charge(const struct inst *call);

/* The function that a call runs; NULL for other instructions, and if it has no body here. */
struct function *callee_with_body(const struct inst *inst);

static inline bool block_branches_on(const struct block *block)
{
    return block->last->op >= SpvOpBranch && block->last->op <= SpvOpSwitch;
}
