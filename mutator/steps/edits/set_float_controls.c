#include "mutator/steps/step.h"

enum {
    ONE_IN = 8, /* each capability rules out some devices */
    MOST_MODES = 16,
};

static const struct float_control {
    SpvExecutionMode mode, opposite;
    SpvCapability capability;
} controls[] = {
    {SpvExecutionModeDenormPreserve, SpvExecutionModeDenormFlushToZero,
     SpvCapabilityDenormPreserve},
    {SpvExecutionModeDenormFlushToZero, SpvExecutionModeDenormPreserve,
     SpvCapabilityDenormFlushToZero},
    {SpvExecutionModeSignedZeroInfNanPreserve, SpvExecutionModeSignedZeroInfNanPreserve,
     SpvCapabilitySignedZeroInfNanPreserve},
    {SpvExecutionModeRoundingModeRTE, SpvExecutionModeRoundingModeRTZ,
     SpvCapabilityRoundingModeRTE},
    {SpvExecutionModeRoundingModeRTZ, SpvExecutionModeRoundingModeRTE,
     SpvCapabilityRoundingModeRTZ},
};

static bool is_undecided(const struct module *module, const struct float_control *control)
{
    uint32_t looked = 0;
    for (const struct inst *inst = module->section_last[SECTION_EXECUTION_MODES];
         inst && inst->section == SECTION_EXECUTION_MODES; inst = inst->prev)
        if (++looked > MOST_MODES || inst->word_count < 2 || inst->words[1] == control->mode ||
            inst->words[1] == control->opposite)
            return false;
    return true;
}

/* A mode only narrows what a device may compute, so all that was exact stays so. */
static bool set_float_controls(struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    struct inst *entry = module_only_entry_point(module);
    const struct float_control *control = &pick_from(cx, controls);
    struct requirement requirement = {control->capability, SPIRV_VERSION(1, 4),
                                      "SPV_KHR_float_controls"};
    if (!entry || !module_is_shader(module) || module->opaque ||
        module->features & FEATURE_FLOAT_CONTROLS2 || !one_in(cx, ONE_IN) ||
        !is_undecided(module, control) || !may_require(cx, requirement))
        return false;
    require(module, requirement);
    inst_add_global(module, SpvOpExecutionMode,
                    ARGS(ID(operand(entry, 1)), LITERAL(control->mode), LITERAL(32)));
    return true;
}

const struct step step_set_float_controls = {
    .summary = "Asks for a rounding mode, or for how denormals, zeros and infinities are kept.",
    .level = LEVEL_VALID,
    .effect = EFFECT_GROWS,
    .scope = SCOPE_MODULE,
    .weight = 1,
    .apply = set_float_controls,
};
