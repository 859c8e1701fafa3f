#include "mutator/steps/locations.h"

#include "mutator/ir/decorations.h"
#include "mutator/ir/types.h"

enum {
    BUILT_IN_LOCATIONS = 6, /* positions, clip distances and the like count against the limit */
    VERTEX_ATTRIBUTES = 16, /* a device with more varyings need not have more of these */
    UNCLEAR = 256,          /* more than any device has */
    MOST_DEPTH = 4
};

/* At least the locations that the type takes. */
static uint64_t locations_of(const struct inst *type, uint32_t depth)
{
    if (type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat)
        return type->words[0] > 32 ? 2 : 1;
    uint32_t count = type->op == SpvOpTypeVector ? 1 : type_member_count(type);
    if (!count || count > UNCLEAR || depth == MOST_DEPTH || type->op == SpvOpTypeStruct)
        return UNCLEAR;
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
            return UNCLEAR;
        uint64_t end = (uint64_t)location->words[2] + locations_of(type_pointee(variable->type), 0);
        first = end > first ? end : first;
    }
    return first;
}

static uint32_t location_limit(const struct profile_limits *limits, bool is_fragment,
                               bool is_output)
{
    if (is_fragment && is_output)
        return limits->fragment_outputs;
    uint32_t limit =
        limits->varyings > BUILT_IN_LOCATIONS ? limits->varyings - BUILT_IN_LOCATIONS : 0;
    return !is_fragment && !is_output && limit > VERTEX_ATTRIBUTES ? VERTEX_ATTRIBUTES : limit;
}

struct location_range locations_free(const struct profile *profile, const struct inst *entry,
                                     SpvStorageClass storage)
{
    bool is_fragment = entry->words[0] == SpvExecutionModelFragment;
    if (profile->keeps_demands || (!is_fragment && entry->words[0] != SpvExecutionModelVertex))
        return (struct location_range){0};
    uint32_t end = location_limit(&profile->limits, is_fragment, storage == SpvStorageClassOutput);
    end = end < UNCLEAR ? end : UNCLEAR;
    uint64_t first = first_free_location(entry, storage);
    return first < end ? (struct location_range){(uint32_t)first, end - (uint32_t)first}
                       : (struct location_range){0};
}
