/* What a device must have for the instructions in a module's functions. */
#include "harnesses/targets/vulkan_rules.h"
#include "mutator/ir/constants.h"
#include "mutator/ir/types.h"

static const struct inst *component_of(const struct inst *type)
{
    return type->op == SpvOpTypeVector ? operand(type, 0) : type;
}

static bool is_between(uint32_t op, SpvOp first, SpvOp last)
{
    return op >= first && op <= last;
}

static bool is_constant(const struct inst *value)
{
    return !value->block && value->op != SpvOpUndef;
}

bool rules_take_subgroups_in_stages(const struct rules *rules)
{
    return !(rules->stages & ~rules->driver->subgroups.supportedStages) ||
           rules_refuse("subgroup operations in its stage");
}

static bool is_extended(const struct inst *type)
{
    type = component_of(type);
    return (type->op == SpvOpTypeInt && type->words[0] != 32) ||
           (type->op == SpvOpTypeFloat && type->words[0] == 16);
}

static bool takes_subgroup_operation(const struct rules *rules, const struct inst *inst)
{
    const VkShaderStageFlags with_quads =
        VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;
    bool is_quad =
        is_between(inst->op, SpvOpGroupNonUniformQuadBroadcast, SpvOpGroupNonUniformQuadSwap);
    if (is_quad && rules->stages & ~with_quads &&
        !rules->driver->subgroups.quadOperationsInAllStages)
        return rules_refuse("quad operations in its stage");
    bool broadcasts =
        inst->op == SpvOpGroupNonUniformBroadcast || inst->op == SpvOpGroupNonUniformQuadBroadcast;
    if (broadcasts && !is_constant(operand(inst, 2)) &&
        !rules_need(rules, "subgroupBroadcastDynamicId"))
        return false;
    const struct inst *type =
        inst->op == SpvOpGroupNonUniformAllEqual ? operand(inst, 1)->type : inst->type;
    return rules_take_subgroups_in_stages(rules) &&
           (!is_extended(type) || rules_need(rules, "shaderSubgroupExtendedTypes"));
}

static bool takes_atomic(const struct rules *rules, const struct inst *inst, const char *family)
{
    const struct inst *pointer = operand(inst, 0)->type;
    const struct inst *type =
        component_of(inst->op == SpvOpAtomicStore ? operand(inst, 3)->type : inst->type);
    const char *memory = pointer->words[0] == SpvStorageClassImage       ? "Image"
                         : pointer->words[0] == SpvStorageClassWorkgroup ? "Shared"
                                                                         : "Buffer";
    bool is_float = type->op == SpvOpTypeFloat;
    return (!is_float && type->words[0] == 32) ||
           rules_need(rules, "shader%s%s%u%s", memory, is_float ? "Float" : "Int", type->words[0],
                      family);
}

/* Front ends leave out the capabilities for this, and spirv-val does not miss them. */
static bool takes_access_chain(const struct rules *rules, const struct inst *chain)
{
    const struct inst *base = operand(chain, 0);
    while (base->op == SpvOpCopyObject)
        base = operand(base, 0);
    if (base->op != SpvOpVariable || chain->word_count < 2 || is_constant(operand(chain, 1)))
        return true;
    const char *kind = rules_descriptor_kind(base);
    if (!kind || !rules_is_array(type_pointee(base->type)))
        return true;
    bool is_non_uniform = (chain->flags | operand(chain, 1)->flags) & INST_NON_UNIFORM;
    return rules_need(rules, "shader%sArray%sIndexing", kind,
                      is_non_uniform ? "NonUniform" : "Dynamic");
}

/* A specialization constant could be anything. */
static bool lies_within(const struct inst *offset, int64_t least, int64_t most)
{
    uint64_t bits;
    if (constant_integer(offset, &bits)) {
        uint32_t spare = 64 - offset->type->words[0];
        int64_t value = (int64_t)(bits << spare) >> spare;
        return value >= least && value <= most;
    }
    if (offset->op != SpvOpConstantComposite)
        return offset->op == SpvOpConstantNull;
    foreach_operand (use, offset)
        if (!lies_within(use->value, least, most))
            return false;
    return true;
}

static bool takes_texel_offset(const struct rules *rules, const struct inst *inst)
{
    uint32_t at = 0;
    while (at < inst->operand_count && operand(inst, at))
        at++;
    uint32_t mask = at < inst->word_count ? inst->words[at] : 0;
    if (!(mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask |
                  SpvImageOperandsConstOffsetsMask)))
        return true;
    at += 1U + !!(mask & SpvImageOperandsBiasMask) + !!(mask & SpvImageOperandsLodMask) +
          (mask & SpvImageOperandsGradMask ? 2 : 0);
    const struct inst *offset = at < inst->operand_count ? operand(inst, at) : NULL;
    const VkPhysicalDeviceLimits *limits = &rules->driver->properties.limits;
    bool gathers = is_between(inst->op, SpvOpImageGather, SpvOpImageDrefGather) ||
                   is_between(inst->op, SpvOpImageSparseGather, SpvOpImageSparseDrefGather);
    if (mask & SpvImageOperandsOffsetMask && !gathers)
        return rules_need(rules, "maintenance8");
    return (offset &&
            (offset->block ||
             lies_within(offset, gathers ? limits->minTexelGatherOffset : limits->minTexelOffset,
                         gathers ? limits->maxTexelGatherOffset : limits->maxTexelOffset))) ||
           rules_refuse("a texel offset");
}

static bool takes_image_write(const struct inst *write)
{
    /* By SpvImageFormat. */
    static const char components[] = "044144223144221142211444122211444142221111";
    uint32_t format = operand(write, 0)->type->words[IMAGE_TYPE_FORMAT];
    const struct inst *texel = operand(write, 2)->type;
    uint32_t given = texel->op == SpvOpTypeVector ? texel->words[1] : 1;
    return (format < strlen(components) && given >= (uint32_t)(components[format] - '0')) ||
           rules_refuse("a write of fewer components than its image has");
}

bool rules_take_code(const struct rules *rules, const struct inst *inst)
{
    uint64_t scope;
    if (is_between(inst->op, SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap) ||
        is_between(inst->op, SpvOpSubgroupBallotKHR, SpvOpSubgroupFirstInvocationKHR) ||
        is_between(inst->op, SpvOpSubgroupAllKHR, SpvOpSubgroupReadInvocationKHR))
        return takes_subgroup_operation(rules, inst);
    if (is_between(inst->op, SpvOpAtomicLoad, SpvOpAtomicXor))
        return takes_atomic(rules, inst, "Atomics");
    if (is_between(inst->op, SpvOpImageSampleImplicitLod, SpvOpImageDrefGather) ||
        is_between(inst->op, SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseDrefGather))
        return takes_texel_offset(rules, inst);
    switch (inst->op) {
    case SpvOpAtomicFAddEXT:
        return takes_atomic(rules, inst, "AtomicAdd");
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT:
        return takes_atomic(rules, inst, "AtomicMinMax");
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return takes_access_chain(rules, inst);
    case SpvOpImageWrite:
        return takes_image_write(inst);
    case SpvOpReadClockKHR:
        return rules_need(rules, "shader%sClock",
                          constant_integer(operand(inst, 0), &scope) && scope == SpvScopeSubgroup
                              ? "Subgroup"
                              : "Device");
    default:
        return true;
    }
}
