/* What a device must have for a module's types and variables. */
#include "harnesses/targets/vulkan_rules.h"
#include "mutator/ir/decorations.h"
#include "mutator/ir/types.h"

/* Beside the widths in a type's `order`. */
enum {
    LACKS_LAYOUT = 1 << 16
};

static const struct inst *without_arrays(const struct inst *type)
{
    while (type && rules_is_array(type))
        type = operand(type, 0);
    return type;
}

/* NULL for an untyped pointer. */
static const struct inst *element_of(const struct inst *variable)
{
    return without_arrays(type_pointee(variable->type));
}

const char *rules_descriptor_kind(const struct inst *variable)
{
    const struct inst *type = element_of(variable);
    SpvStorageClass storage = variable->words[0];
    if (!type)
        return NULL;
    if (storage == SpvStorageClassUniform && !annotation_of_kind(type, SpvDecorationBufferBlock))
        return "UniformBuffer";
    if (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer)
        return "StorageBuffer";
    if (storage != SpvStorageClassUniformConstant || !type_is_image_or_sampler(type))
        return NULL;
    if (type->op == SpvOpTypeSampler)
        return "SampledImage";
    const uint32_t *image = (type->op == SpvOpTypeImage ? type : operand(type, 0))->words;
    bool is_storage = image[IMAGE_TYPE_SAMPLED] == 2;
    if (image[IMAGE_TYPE_DIM] == SpvDimBuffer)
        return is_storage ? "StorageTexelBuffer" : "UniformTexelBuffer";
    return image[IMAGE_TYPE_DIM] == SpvDimSubpassData ? "InputAttachment"
           : is_storage                               ? "StorageImage"
                                                      : "SampledImage";
}

static uint32_t members_with(const struct inst *type, SpvDecoration decoration)
{
    uint32_t members = 0;
    foreach_annotation (use, type)
        members += use->user->op == SpvOpMemberDecorate && use->user->words[2] == decoration;
    return members;
}

static bool is_read_only(const struct inst *variable)
{
    const struct inst *type = element_of(variable);
    return annotation_of_kind(variable, SpvDecorationNonWritable) ||
           (type->op == SpvOpTypeStruct &&
            members_with(type, SpvDecorationNonWritable) == type->word_count);
}

static bool takes_stores(const struct rules *rules)
{
    const VkShaderStageFlags fragment = VK_SHADER_STAGE_FRAGMENT_BIT;
    return (!(rules->stages & fragment) || rules_need(rules, "fragmentStoresAndAtomics")) &&
           (!(rules->stages & VK_SHADER_STAGE_ALL_GRAPHICS & ~fragment) ||
            rules_need(rules, "vertexPipelineStoresAndAtomics"));
}

static bool takes_format(const struct rules *rules, const struct inst *variable)
{
    const struct inst *type = element_of(variable);
    /* Later devices say it for each format, and so whoever picks one must ask. */
    if (type->op != SpvOpTypeImage || type->words[IMAGE_TYPE_FORMAT] != SpvImageFormatUnknown ||
        driver_offers(rules->driver, "VK_VERSION_1_3") ||
        driver_offers(rules->driver, "VK_KHR_format_feature_flags2"))
        return true;
    return (annotation_of_kind(variable, SpvDecorationNonReadable) ||
            rules_need(rules, "shaderStorageImageReadWithoutFormat")) &&
           (is_read_only(variable) || rules_need(rules, "shaderStorageImageWriteWithoutFormat"));
}

static bool takes_descriptor(const struct rules *rules, const struct inst *variable)
{
    const char *kind = rules_descriptor_kind(variable);
    if (!kind)
        return true;
    if (type_pointee(variable->type)->op == SpvOpTypeRuntimeArray &&
        !rules_need(rules, "runtimeDescriptorArray"))
        return false;
    return strncmp(kind, "Storage", strlen("Storage")) != 0 ||
           (takes_format(rules, variable) && (is_read_only(variable) || takes_stores(rules)));
}

static bool lacks_own_layout(const struct inst *type)
{
    if (type->op != SpvOpTypeStruct)
        return rules_is_array(type) && !annotation_of_kind(type, SpvDecorationArrayStride);
    uint32_t matrices = 0;
    foreach_operand (use, type)
        matrices += without_arrays(use->value)->op == SpvOpTypeMatrix;
    return members_with(type, SpvDecorationOffset) < type->word_count ||
           members_with(type, SpvDecorationMatrixStride) < matrices;
}

/* A declaration is in no block, so its `order` is free to hold what is in it, as bits. */
static void note_contents(struct inst *inst)
{
    bool is_composite = inst->op == SpvOpTypeVector || inst->op == SpvOpTypeMatrix ||
                        inst->op == SpvOpTypeStruct || rules_is_array(inst);
    inst->order = inst->op == SpvOpTypeInt || inst->op == SpvOpTypeFloat ? inst->words[0] : 0;
    if (lacks_own_layout(inst))
        inst->order |= LACKS_LAYOUT;
    foreach_operand (use, inst)
        if (is_composite && use->value->op != SpvOpTypePointer)
            inst->order |= use->value->order;
}

/* With Int16, spirv-val accepts 16 bits in any storage; Vulkan still wants the feature. */
static bool takes_widths(const struct rules *rules, const struct inst *pointer, bool is_uniform)
{
    SpvStorageClass storage = pointer->words[0];
    bool is_buffer = storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
                     storage == SpvStorageClassPhysicalStorageBuffer;
    for (uint32_t width = 8; type_pointee(pointer) && width <= 16; width *= 2) {
        if (!(type_pointee(pointer)->order & width))
            continue;
        if (is_buffer && !rules_need(rules, "%storageBuffer%uBitAccess",
                                     is_uniform ? "uniformAndS" : "s", width))
            return false;
        if (storage == SpvStorageClassPushConstant &&
            !rules_need(rules, "storagePushConstant%u", width))
            return false;
        if ((storage == SpvStorageClassInput || storage == SpvStorageClassOutput) &&
            !rules_need(rules, "storageInputOutput%u", width))
            return false;
    }
    return true;
}

/* spirv-val 2023.1 asks for a layout only of what a variable holds. */
static bool takes_physical_pointer(const struct rules *rules, const struct inst *pointer)
{
    return type_pointee(pointer)->order & LACKS_LAYOUT
               ? rules_refuse("a physical pointer to a type with no layout")
               : takes_widths(rules, pointer, false);
}

static bool takes_variable(const struct rules *rules, const struct inst *variable)
{
    if (variable->words[0] == SpvStorageClassWorkgroup && variable->word_count > 1 &&
        !rules_need(rules, "shaderZeroInitializeWorkgroupMemory"))
        return false;
    const char *kind = rules_descriptor_kind(variable);
    return takes_widths(rules, variable->type, kind && !strcmp(kind, "UniformBuffer")) &&
           takes_descriptor(rules, variable);
}

static bool takes_built_in(struct rules *rules, const struct inst *type, uint32_t built_in)
{
    const VkPhysicalDeviceLimits *limits = &rules->driver->properties.limits;
    if (!type || (built_in != SpvBuiltInClipDistance && built_in != SpvBuiltInCullDistance &&
                  built_in != SpvBuiltInSampleMask))
        return true;
    /* The outer array is over vertices. */
    if (rules_is_array(type) && rules_is_array(operand(type, 0)))
        type = operand(type, 0);
    uint32_t length = type_member_count(type);
    uint32_t *most =
        built_in == SpvBuiltInClipDistance ? &rules->clip_distances : &rules->cull_distances;
    if (built_in != SpvBuiltInSampleMask && length > *most)
        *most = length;
    return (length && (built_in != SpvBuiltInSampleMask || length <= limits->maxSampleMaskWords) &&
            rules->clip_distances <= limits->maxClipDistances &&
            rules->cull_distances <= limits->maxCullDistances &&
            rules->clip_distances + rules->cull_distances <=
                limits->maxCombinedClipAndCullDistances) ||
           rules_refuse("the length of a built-in array");
}

bool rules_take_declaration(struct rules *rules, struct inst *inst)
{
    note_contents(inst);
    switch (inst->op) {
    case SpvOpDecorate:
        return inst->words[1] != SpvDecorationBuiltIn ||
               takes_built_in(rules, type_pointee(operand(inst, 0)->type), inst->words[2]);
    case SpvOpMemberDecorate:
        return inst->words[2] != SpvDecorationBuiltIn ||
               takes_built_in(rules, type_member(operand(inst, 0), inst->words[1]), inst->words[3]);
    case SpvOpTypePointer:
        return inst->words[0] != SpvStorageClassPhysicalStorageBuffer ||
               takes_physical_pointer(rules, inst);
    case SpvOpVariable:
        return takes_variable(rules, inst);
    default:
        return true;
    }
}
