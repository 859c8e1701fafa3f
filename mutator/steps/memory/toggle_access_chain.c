#include "mutator/ir/accesses.h"
#include "mutator/steps/step.h"

static bool is_known_in_bounds(const struct inst *chain)
{
    /* A buffer may be shorter than its type, and a chain may start out of bounds. */
    const struct inst *base = operand(chain, 0);
    return base->op == SpvOpVariable && type_is_private_pointer(base->type) &&
           chain_is_in_bounds(chain);
}

static bool toggle_access_chain(struct step_context *cx, struct inst *site)
{
    if (site->op == SpvOpAccessChain && !is_known_in_bounds(site))
        return false;
    SpvOp other = site->op == SpvOpAccessChain ? SpvOpInBoundsAccessChain : SpvOpAccessChain;
    inst_rewrite(cx->module, site, other, args_of(cx->module, site, 0));
    return true;
}

const struct step step_toggle_access_chain = {
    .summary = "Switches between OpAccessChain and OpInBoundsAccessChain.",
    .covers = "toggle_access_chain_instruction",
    .effect = EFFECT_KEEPS_SIZE,
    .weight = 4,
    .sites = site_is_access_chain,
    .apply = toggle_access_chain,
};
