#include "mutator/steps/step.h"

static bool set_function_control(struct step_context *cx, struct inst *site)
{
    return pick_other_hint(cx, &site->words[0], SpvFunctionControlInlineMask,
                           SpvFunctionControlDontInlineMask);
}

const struct step step_set_function_control = {
    .summary = "Switches a function between Inline, DontInline and neither.",
    .covers = "set_function_control",
    .effect = EFFECT_KEEPS_SIZE,
    .scope = SCOPE_GLOBAL,
    .weight = 2,
    .sites = site_is_function,
    .apply = set_function_control,
};
