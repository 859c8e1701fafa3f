#include "mutator/steps/step.h"

static bool swap_parameters(struct step_context *cx, struct inst *site)
{
    /* Operand i of the function's type, and of each call, belongs to the i-th parameter. */
    const struct inst *type = operand(site, 1);
    if (type->op != SpvOpTypeFunction || type->word_count < 3 ||
        type->word_count != site->block->size || type->word_count > FREE_WORDS - 2 ||
        function_is_external(site->block->function))
        return false;
    foreach_use (call, site)
        if (call->user->word_count != type->word_count)
            return false;
    uint32_t index = 1 + pick_below(cx, type->word_count - 2U);
    struct inst *parameter = site;
    for (uint32_t i = 0; i < index; i++)
        parameter = parameter->next;

    struct args signature = args_of(cx->module, type, 0);
    signature.at[index] = ID(operand(type, index + 1));
    signature.at[index + 1] = ID(operand(type, index));
    use_replace(&site->operands[1], intern(cx->module, SpvOpTypeFunction, NULL, signature));
    inst_move_down(parameter);
    foreach_use (call, site)
        inst_swap_operands(call->user, index, index + 1);
    return true;
}

const struct step step_swap_parameters = {
    .summary =
        "Exchanges two neighbouring parameters of a function, and the arguments of its calls.",
    .covers = "permute_function_parameters",
    .effect = EFFECT_GROWS,
    .scope = SCOPE_GLOBAL,
    .weight = 2,
    .sites = site_is_function,
    .apply = swap_parameters,
};
