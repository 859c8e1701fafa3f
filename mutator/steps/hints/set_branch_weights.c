#include "mutator/steps/step.h"

static bool set_branch_weights(struct step_context *cx, struct inst *site)
{
    struct args args = args_of(cx->module, site, 2);
    args.count = 3;
    if (site->word_count == 3 || one_in(cx, 2)) {
        /* The sum must be above zero and fit in 32 bits. */
        args_add(&args, LITERAL(pick_integer(cx, 31)));
        args_add(&args, LITERAL(pick_integer(cx, 31) + 1));
    }
    inst_rewrite(cx->module, site, SpvOpBranchConditional, args);
    return true;
}

const struct step step_set_branch_weights = {
    .summary = "Adds, changes or removes the weights of a conditional branch.",
    .covers = "adjust_branch_weights",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_is_conditional,
    .apply = set_branch_weights,
};
