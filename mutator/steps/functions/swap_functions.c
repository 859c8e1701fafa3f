#include "mutator/steps/step.h"

/* Unlike a call, debug information may not name a function before its definition. */
static bool is_named_by_debug_information(const struct inst *definition)
{
    foreach_use (use, definition)
        if (use->user->op == SpvOpExtInst)
            return true;
    return false;
}

static bool swap_functions(struct step_context *cx, struct inst *site)
{
    /* Functions that are only declared must stay first. */
    struct function *function = site->block->function;
    const struct inst *next = function->end->next;
    if (next->op != SpvOpFunction || !function_entry(function) || site->flags & INST_PINNED ||
        is_named_by_debug_information(site))
        return false;
    inst_splice_after(site, function->end, next->block->function->end);
    return true;
}

const struct step step_swap_functions = {
    .summary = "Exchanges a function with the next one in the binary.",
    .covers = "swap_two_functions",
    .effect = EFFECT_KEEPS_SIZE,
    .scope = SCOPE_GLOBAL,
    .weight = 2,
    .sites = site_is_function,
    .apply = swap_functions,
};
