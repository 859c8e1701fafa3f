#include "mutator/steps/functions/signature.h"

static bool swap_parameters(struct step_context *cx, struct inst *site)
{
    struct signature signature;
    if (!signature_open(&signature, site) || signature.parameter_count < 2)
        return false;

    uint32_t index = 1 + pick_below(cx, signature.parameter_count - 1);
    inst_move_down(signature_parameter(&signature, index));
    for (uint32_t i = 0; i < signature.call_count; i++)
        inst_swap_operands(signature.calls[i], index, index + 1);
    signature_close(&signature);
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
