#include "mutator/steps/step.h"

static bool precedes_variable(const struct inst *variable)
{
    const struct inst *next = variable->next;
    return next->op == SpvOpVariable && (next->operand_count < 2 || operand(next, 1) != variable);
}

static bool swap_variables(struct step_context *cx, struct inst *site)
{
    if (!precedes_variable(site))
        return false;
    do
        inst_move_down(site);
    while (!one_in(cx, 3) && precedes_variable(site));
    return true;
}

const struct step step_swap_variables = {
    .summary = "Exchanges a local variable with the next one, once or several times.",
    .covers = "swap_function_variables",
    .effect = EFFECT_KEEPS_SIZE,
    .weight = 2,
    .sites = site_is_variable,
    .apply = swap_variables,
};
