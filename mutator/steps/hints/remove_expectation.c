#include "mutator/edit/remove.h"
#include "mutator/edit/stand_in.h"
#include "mutator/steps/step.h"

static bool is_expectation(const struct inst *inst)
{
    return inst->op == SpvOpExpectKHR || inst->op == SpvOpAssumeTrueKHR;
}

static bool remove_expectation(struct step_context *cx, struct inst *site)
{
    if (site->op == SpvOpExpectKHR)
        return stand_in_for(cx->module, site, operand(site, 0));
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_remove_expectation = {
    .summary = "Removes OpExpectKHR or OpAssumeTrueKHR.",
    .effect = EFFECT_SHRINKS,
    .weight = 4,
    .sites = is_expectation,
    .apply = remove_expectation,
};
