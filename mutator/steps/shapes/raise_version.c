#include "mutator/steps/shapes/survey.h"
#include "mutator/steps/shapes/version_1_4.h"

enum {
    MOST_TYPE_LOOKS = 64
};

static bool may_have_layout(const struct inst *type, uint32_t *looks)
{
    if (type_is_plain(type) || (type->op != SpvOpTypeStruct && type->op != SpvOpTypeArray))
        return false;
    if (type->flags & INST_DECORATED || ++*looks > MOST_TYPE_LOOKS)
        return true;
    foreach_operand (member, type)
        if (may_have_layout(member->value, looks))
            return true;
    return false;
}

/* In these a later version lets a device choose subgroups, or read HelperInvocation, otherwise. */
static bool changes_meaning_in_1_6(uint32_t capability)
{
    return (capability >= SpvCapabilityGroupNonUniform &&
            capability <= SpvCapabilityGroupNonUniformQuad) ||
           capability == SpvCapabilitySubgroupBallotKHR ||
           capability == SpvCapabilitySubgroupVoteKHR ||
           capability == SpvCapabilityDemoteToHelperInvocation;
}

/* The last minor version that allows the instruction as it is. */
static uint32_t last_minor_for(const struct inst *inst)
{
    uint32_t looks = 0;
    if (type_is_private_pointer(inst) &&
        (inst->flags & INST_DECORATED || may_have_layout(type_pointee(inst), &looks)))
        return 4;
    if ((inst->op == SpvOpBranchConditional && operand(inst, 1) == operand(inst, 2)) ||
        (inst->op == SpvOpCapability && changes_meaning_in_1_6(inst->words[0])) ||
        (inst->op == SpvOpTypeSampledImage && operand(inst, 0)->op == SpvOpTypeImage &&
         operand(inst, 0)->words[1] == SpvDimBuffer))
        return 5;
    return 6;
}

static bool raise_version(struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    uint32_t minor = module->version >> 8 & UINT8_MAX;
    uint32_t last = cx->profile->version >> 8 & UINT8_MAX;
    if (minor >= last || !module_is_shader(module) || module->version != SPIRV_VERSION(1, minor) ||
        !may_survey_module(cx))
        return false;
    foreach_inst_in_module (inst, module) {
        uint32_t allowed = last_minor_for(inst);
        last = allowed < last ? allowed : last;
    }
    if (minor >= last)
        return false;

    uint32_t raised = minor + 1 + pick_below(cx, last - minor);
    if (minor < 4 && raised >= 4 && !adapt_to_version_1_4(cx))
        return false;
    module->version = SPIRV_VERSION(1, raised);
    return true;
}

const struct step step_raise_version = {
    .summary = "Raises the SPIR-V version, as far as the module's environment allows.",
    .effect = EFFECT_GROWS,
    .scope = SCOPE_MODULE,
    .weight = 1,
    .apply = raise_version,
};
