#include "mutator/steps/shapes/survey.h"

/* The opcodes that may need a capability, and for a type its width. */
#define SUBGROUP(name, first, last)                                                                \
    {                                                                                              \
        SpvCapabilityGroupNonUniform##name, SpvOpGroupNonUniform##first,                           \
            SpvOpGroupNonUniform##last                                                             \
    }
static const struct need {
    uint32_t capability, first, last, width;
    const char *extension;
} needs[] = {
    {SpvCapabilityInt8, SpvOpTypeInt, SpvOpTypeInt, 8},
    {SpvCapabilityInt16, SpvOpTypeInt, SpvOpTypeInt, 16},
    {SpvCapabilityInt64, SpvOpTypeInt, SpvOpTypeInt, 64},
    {SpvCapabilityFloat16, SpvOpTypeFloat, SpvOpTypeFloat, 16},
    {SpvCapabilityFloat64, SpvOpTypeFloat, SpvOpTypeFloat, 64},
    {SpvCapabilityExpectAssumeKHR, SpvOpAssumeTrueKHR, SpvOpExpectKHR},
    SUBGROUP(, Elect, QuadSwap),
    SUBGROUP(Vote, All, AllEqual),
    SUBGROUP(Arithmetic, Broadcast, LogicalXor), /* these two share the group operations */
    SUBGROUP(Ballot, Broadcast, LogicalXor),
    SUBGROUP(Shuffle, Shuffle, ShuffleXor),
    SUBGROUP(ShuffleRelative, ShuffleUp, ShuffleDown),
    SUBGROUP(Clustered, IAdd, LogicalXor),
    SUBGROUP(Quad, QuadBroadcast, QuadSwap),
    {0, SpvOpAssumeTrueKHR, SpvOpExpectKHR, 0, "SPV_KHR_expect_assume"},
    {0, SpvOpExtInstImport, SpvOpExtInstImport, 0, "SPV_KHR_non_semantic_info"},
    {0, SpvOpDecorateString, SpvOpMemberDecorateString, 0, "SPV_GOOGLE_hlsl_functionality1"},
};

static bool is_subgroup_built_in(const struct inst *inst)
{
    uint32_t at = inst->op == SpvOpDecorate ? 1 : 2;
    if ((inst->op != SpvOpDecorate && inst->op != SpvOpMemberDecorate) ||
        inst->word_count < at + 2 || inst->words[at] != SpvDecorationBuiltIn)
        return false;
    uint32_t built_in = inst->words[at + 1];
    return (built_in >= SpvBuiltInSubgroupSize &&
            built_in <= SpvBuiltInSubgroupLocalInvocationId) ||
           (built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask);
}

/* Each subgroup capability implies the basic one, and extensions build on them in many ways. */
static bool may_need_subgroups(const struct inst *inst, const struct need *need, bool keeps_basics)
{
    bool is_from_extension = inst->op > SpvOpPtrDiff && inst->op != SpvOpAssumeTrueKHR &&
                             inst->op != SpvOpExpectKHR && inst->block;
    bool is_basic =
        inst->op >= SpvOpGroupNonUniformElect && inst->op <= SpvOpGroupNonUniformQuadSwap;
    return is_from_extension || (inst->op >= SpvOpGroupAll && inst->op <= SpvOpGroupSMax) ||
           (is_basic && !keeps_basics) ||
           (is_subgroup_built_in(inst) &&
            (!keeps_basics || need->capability == SpvCapabilityGroupNonUniformBallot));
}

static bool may_need(const struct inst *inst, const struct need *need)
{
    if (need->extension && inst->op == SpvOpCapability)
        return need->first == SpvOpAssumeTrueKHR && inst->words[0] == SpvCapabilityExpectAssumeKHR;
    if (inst->op == SpvOpDecorateId) /* such as a counter buffer */
        return need->first == SpvOpDecorateString;
    if (inst->op < need->first || inst->op > need->last)
        return false;
    return inst->op == SpvOpExtInstImport ? inst_string_starts(inst, "NonSemantic.")
                                          : !need->width || inst->words[0] == need->width;
}

static bool is_needed(const struct module *module, const struct need *need)
{
    bool is_subgroup =
        need->first >= SpvOpGroupNonUniformElect && need->first <= SpvOpGroupNonUniformQuadSwap;
    bool keeps_basics = need->capability != SpvCapabilityGroupNonUniform &&
                        module_has_capability(module, SpvCapabilityGroupNonUniform);
    foreach_inst_in_module (inst, module)
        if (may_need(inst, need) || (is_subgroup && may_need_subgroups(inst, need, keeps_basics)))
            return true;
    return false;
}

static bool declares(const struct inst *inst, const struct need *need)
{
    if (!need->extension)
        return inst->op == SpvOpCapability && inst->words[0] == need->capability;
    return inst->op == SpvOpExtension && inst_string_is(inst, need->extension);
}

static bool remove_unused_requirement(struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    const struct need *need = needs;
    while (need < needs + COUNT_OF(needs) && !declares(site, need))
        need++;
    if (need == needs + COUNT_OF(needs) || !module_is_shader(module) || !may_survey_module(cx) ||
        is_needed(module, need))
        return false;

    inst_remove(module, site);
    if (!module_has_capability(module, need->capability))
        module->features &= ~feature_of_capability(need->capability);
    return true;
}

static bool is_requirement(const struct inst *inst)
{
    return inst->op == SpvOpCapability || inst->op == SpvOpExtension;
}

const struct step step_remove_unused_requirement = {
    .summary = "Removes an optional capability or extension that nothing needs.",
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 2,
    .sites = is_requirement,
    .apply = remove_unused_requirement,
};
