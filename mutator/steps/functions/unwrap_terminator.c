#include "mutator/edit/calls.h"
#include "mutator/steps/functions/terminator_wrapper.h"
#include "mutator/steps/step.h"

static bool unwrap_terminator(struct step_context *cx, struct inst *site)
{
    SpvOp op = wrapped_terminator(operand(site, 0));
    struct inst *end = site->next;
    if (op == SpvOpNop || !inst_is_unused(site) || site->block->function->opaque ||
        (!inst_is_return(end) && !inst_terminates_early(end)))
        return false;

    inst_rewrite(cx->module, end, op, NO_ARGS);
    inst_remove(cx->module, site);
    return true;
}

const struct step step_unwrap_terminator = {
    .summary = "Replaces a call that only kills or is unreachable by that terminator.",
    .effect = EFFECT_SHRINKS,
    .weight = 2,
    .sites = site_is_call,
    .apply = unwrap_terminator,
};
