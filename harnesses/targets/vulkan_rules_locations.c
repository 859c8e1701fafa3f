/* Whether an entry point's inputs and outputs fit the device's locations. */
#include "harnesses/targets/vulkan_rules.h"
#include "mutator/ir/decorations.h"
#include "mutator/ir/types.h"

enum {
    /* Beyond any device, and where counting stops. */
    TOO_MANY = 1024,
    /* What every device with VK_EXT_mesh_shader has. */
    MESH_LOCATIONS = 32,
};

static uint32_t locations_of(const struct inst *type)
{
    if (type->op == SpvOpTypeVector)
        return operand(type, 0)->words[0] == 64 && type->words[1] > 2 ? 2 : 1;
    uint64_t count = 0;
    if (type->op == SpvOpTypeStruct) {
        for (uint32_t i = 0; i < type->word_count && count < TOO_MANY; i++)
            count += locations_of(operand(type, i));
    } else if (type->op == SpvOpTypeArray || type->op == SpvOpTypeMatrix) {
        /* A length that is specialized could be anything. */
        uint64_t length = type_member_count(type);
        count = length ? length * locations_of(operand(type, 0)) : TOO_MANY;
    }
    return count > TOO_MANY ? TOO_MANY : count ? (uint32_t)count : 1;
}

static uint32_t locations_for(const VkPhysicalDeviceLimits *limits, uint32_t model, bool is_input,
                              bool is_per_patch)
{
    const uint32_t components[][2] = {
        [SpvExecutionModelVertex] = {limits->maxVertexOutputComponents,
                                     4 * limits->maxVertexInputAttributes},
        [SpvExecutionModelTessellationControl] =
            {is_per_patch ? limits->maxTessellationControlPerPatchOutputComponents
                          : limits->maxTessellationControlPerVertexOutputComponents,
             limits->maxTessellationControlPerVertexInputComponents},
        [SpvExecutionModelTessellationEvaluation] =
            {limits->maxTessellationEvaluationOutputComponents,
             limits->maxTessellationEvaluationInputComponents},
        [SpvExecutionModelGeometry] = {limits->maxGeometryOutputComponents,
                                       limits->maxGeometryInputComponents},
        [SpvExecutionModelFragment] = {4 * limits->maxFragmentOutputAttachments,
                                       limits->maxFragmentInputComponents},
    };
    return model < COUNT_OF(components) ? components[model][is_input] / 4 : MESH_LOCATIONS;
}

static bool is_per_vertex(uint32_t model, const struct inst *variable, bool is_input)
{
    if (model == SpvExecutionModelFragment)
        return annotation_of_kind(variable, SpvDecorationPerVertexKHR);
    if (model == SpvExecutionModelGeometry || model == SpvExecutionModelTessellationEvaluation)
        return is_input;
    return model != SpvExecutionModelVertex;
}

static bool fits(const VkPhysicalDeviceLimits *limits, uint32_t model, const struct inst *variable)
{
    const struct inst *type = type_pointee(variable->type);
    bool is_input = variable->words[0] == SpvStorageClassInput;
    bool is_per_patch = annotation_of_kind(variable, SpvDecorationPatch);
    if (rules_is_array(type) && !is_per_patch && is_per_vertex(model, variable, is_input))
        type = operand(type, 0);
    uint64_t available = locations_for(limits, model, is_input, is_per_patch);
    foreach_annotation (use, type) {
        const uint32_t *words = use->user->words;
        if (use->user->op == SpvOpMemberDecorate && words[2] == SpvDecorationLocation &&
            (uint64_t)words[3] + locations_of(operand(type, words[1])) > available)
            return false;
    }
    uint64_t first = decoration_literal_of(variable, SpvDecorationLocation);
    return first == NO_LITERAL || first + locations_of(type) <= available;
}

bool rules_take_locations(const struct rules *rules, const struct inst *entry_point)
{
    foreach_operand (use, entry_point) {
        const struct inst *variable = use->value;
        if (variable->op == SpvOpVariable &&
            (variable->words[0] == SpvStorageClassInput ||
             variable->words[0] == SpvStorageClassOutput) &&
            !fits(&rules->driver->properties.limits, entry_point->words[0], variable))
            return rules_refuse("the location of an input or output");
    }
    return true;
}
