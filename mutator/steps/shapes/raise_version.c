#include "mutator/steps/settings/flags.h"
#include "mutator/steps/shapes/survey.h"
#include "mutator/steps/shapes/version_1_4.h"

enum {
    MOST_TYPE_LOOKS = 64
};

/* The latest minor version; 0 for an environment that is not listed. */
static uint32_t latest_minor(const char *env)
{
    static const struct {
        const char *env;
        uint32_t minor;
    } latest[] = {
        {"", 6},          {"vulkan1.1", 3}, {"vulkan1.1spv1.4", 4}, {"vulkan1.2", 5},
        {"vulkan1.3", 6}, {"vulkan1.4", 6}, {"spv1.1", 1},          {"spv1.2", 2},
        {"spv1.3", 3},    {"spv1.4", 4},    {"spv1.5", 5},          {"spv1.6", 6},
    };
    for (size_t i = 0; i < COUNT_OF(latest); i++)
        if (!strcmp(env, latest[i].env))
            return latest[i].minor;
    return 0;
}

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
    if (cx->profile->keeps_demands || !module_is_shader(module) ||
        module->version != SPIRV_VERSION(1, minor) || !may_survey_module(cx))
        return false;
    uint32_t last = latest_minor(current_settings(module).env);
    if (minor >= last)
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
