#include "mutator/steps/shapes/unused.h"

/* Every Vulkan device has 4 colour attachments, and 16 locations, some taken by built-ins. */
enum {
    ATTACHMENTS = 4,
    LOCATIONS = 10,
    MOST_DEPTH = 4
};

/* At least the locations that the type takes; LOCATIONS if that is unclear. */
static uint32_t locations_of(const struct inst *type, uint32_t depth)
{
    if (type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat)
        return type->words[0] > 32 ? 2 : 1;
    uint32_t count = type->op == SpvOpTypeVector ? 1 : type_member_count(type);
    if (!count || count > LOCATIONS || depth == MOST_DEPTH || type->op == SpvOpTypeStruct)
        return LOCATIONS;
    return count * locations_of(operand(type, 0), depth + 1);
}

static bool is_built_in(const struct inst *variable)
{
    foreach_annotation (use, type_pointee(variable->type))
        if (use->user->op == SpvOpMemberDecorate && use->user->words[2] == SpvDecorationBuiltIn)
            return true;
    return annotation_of_kind(variable, SpvDecorationBuiltIn);
}

/* The location after all that the interface takes. An Index blends two sources in one. */
static uint64_t first_free_location(const struct inst *entry, SpvStorageClass storage)
{
    uint64_t first = 0;
    foreach_operand (use, entry) {
        const struct inst *variable = use->value;
        if (!type_pointee(variable->type) || variable->type->words[0] != storage ||
            is_built_in(variable))
            continue;
        const struct inst *location = annotation_of_kind(variable, SpvDecorationLocation);
        if (!location || location->word_count < 3 || variable->flags & INST_PINNED ||
            annotation_of_kind(variable, SpvDecorationIndex))
            return LOCATIONS;
        uint64_t end = (uint64_t)location->words[2] + locations_of(type_pointee(variable->type), 0);
        first = end > first ? end : first;
    }
    return first;
}

static bool add_unused_stage_variable(struct step_context *cx, struct inst *site)
{
    bool is_fragment = site->words[0] == SpvExecutionModelFragment;
    if ((!is_fragment && site->words[0] != SpvExecutionModelVertex) ||
        !interface_may_grow(cx, site))
        return false;
    SpvStorageClass storage = one_in(cx, 2) ? SpvStorageClassInput : SpvStorageClassOutput;
    uint64_t location = first_free_location(site, storage) + pick_below(cx, 3);
    if (location >= (is_fragment && storage == SpvStorageClassOutput ? ATTACHMENTS : LOCATIONS))
        return false;

    struct inst *variable = unused_variable(cx->module, storage, unused_pick_type(cx));
    add_literal_decoration(cx->module, variable, SpvDecorationLocation, (uint32_t)location);
    interface_append(cx->module, site, variable);
    return true;
}

const struct step step_add_unused_stage_variable = {
    .summary = "Gives a vertex or fragment stage an input or output that nothing uses.",
    .effect = EFFECT_GROWS,
    .scope = SCOPE_GLOBAL,
    .weight = 1,
    .sites = site_is_entry_point,
    .apply = add_unused_stage_variable,
};
