/* How many instructions one invocation may run: loops multiply by their estimated trip counts,
 * and every branch counts as taken, dead ones too, since a compiler unrolls and inlines those.
 *
 * Between measurements the figures only rise, so they stay upper bounds. They are measured again
 * after edits in proportion to the module, which keeps the cost of a step flat. */
#pragma once

#include "mutator/analysis/constructs.h"

void cost_measure(struct module *module);

static inline const struct cost *cost_of(struct module *module)
{
    if (!module->cost.known)
        cost_measure(module);
    return &module->cost;
}

/* 0 in a function that nothing calls or exports. */
static inline double block_runs(const struct block *block)
{
    cost_of(block_module(block));
    return block->function->runs * block_runs_per_call(block);
}

/* Ends a step that added code worth at most `instructions`. */
void cost_after_step(struct module *module, double instructions);
/* `callee` is a new function that only `site` calls. */
void cost_after_first_call(const struct block *site, struct function *callee);

/* `callee` gets one more call, from `caller`, which runs that often. */
static inline void cost_note_call(const struct function *caller, struct function *callee,
                                  double runs)
{
    callee->runs += runs;
    if (callee->call_depth <= caller->call_depth)
        callee->call_depth = caller->call_depth + 1;
}

/* Whether anything but a call may run it: an entry point, an export, debug information. */
bool function_is_external(const struct function *function);
