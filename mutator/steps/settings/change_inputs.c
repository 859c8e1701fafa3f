#include "mutator/steps/settings/flags.h"
#include "mutator/steps/step.h"

static bool change_inputs(struct step_context *cx, struct inst *site)
{
    struct spvmut_settings settings = current_settings(cx->module);
    settings.inputs = (uint32_t)random_bits(&cx->random);
    settings_write(cx->module, &settings);
    return true;
}

const struct step step_change_inputs = {
    .summary = "Picks another input seed.",
    .effect = EFFECT_SETTINGS,
    .scope = SCOPE_MODULE,
    .weight = 2,
    .apply = change_inputs,
};
