#include "mutator/steps/storage/resources.h"
#include "mutator/steps/storage/uses.h"

enum {
    WORDS = 120,
    NEARBY = 32,
    MOST_TYPES = 48,
    MOST_MEMBERS = 16, /* as many as a place may have */
};

struct survey {
    uint32_t types;
    bool has_arrays, is_relaxed;
};

/* Whether it is small, and every path through it is in bounds and ends in a plain type. */
static bool survey_type(const struct inst *type, struct survey *survey)
{
    if (++survey->types > MOST_TYPES)
        return false;
    survey->is_relaxed |= is_decorated_as(type, SpvDecorationRelaxedPrecision, 0);
    if (type->op == SpvOpTypeStruct) {
        foreach_operand (member, type)
            if (!survey_type(member->value, survey))
                return false;
        return type->word_count && type->word_count <= MOST_MEMBERS;
    }
    if (type->op != SpvOpTypeArray && type->op != SpvOpTypeRuntimeArray)
        return type_is_plain(type);
    survey->has_arrays = true;
    return (type->op == SpvOpTypeRuntimeArray || type_member_count(type)) &&
           type_member_count(type) <= INT32_MAX && survey_type(operand(type, 0), survey);
}

static bool is_never_written(const struct inst *buffer)
{
    const struct inst *block = type_pointee(buffer->type);
    if (buffer->words[0] == SpvStorageClassPushConstant ||
        (buffer->words[0] == SpvStorageClassUniform &&
         annotation_of_kind(block, SpvDecorationBlock)))
        return true;
    uint32_t members = 0;
    foreach_annotation (use, block)
        members +=
            use->user->op == SpvOpMemberDecorate && use->user->words[2] == SpvDecorationNonWritable;
    return (members >= block->word_count || annotation_of_kind(buffer, SpvDecorationNonWritable)) &&
           !annotation_of_kind(buffer, SpvDecorationAliased);
}

/* One that no code uses may be missing from a pipeline, or share its binding. */
static bool is_filled(const struct inst *variable)
{
    const struct inst *type = type_pointee(variable->type);
    switch (variable->words[0]) {
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
        return type->op == SpvOpTypeStruct && !is_only_in_interfaces(variable);
    case SpvStorageClassInput:
        return type_is_plain(type) && annotation_of_kind(variable, SpvDecorationLocation) &&
               !is_only_in_interfaces(variable);
    default:
        return variable->words[0] == SpvStorageClassPrivate && variable->word_count > 1;
    }
}

static struct inst *pick_nearby_stored(struct writer *w)
{
    struct inst *inst = storage_is_at_site(w) ? w->b.after : NULL;
    for (uint32_t i = 0; inst && i < NEARBY; i++, inst = previous_available(inst))
        if (inst->op == SpvOpStore && type_is_private_pointer(operand(inst, 0)->type) &&
            one_in(w->cx, 2))
            return operand(inst, 0);
    return NULL;
}

/* It never writes: the code around may rely on what the variable holds. */
static bool read_variable(struct writer *w)
{
    struct inst *home = one_in(w->cx, 2) ? pick_nearby_stored(w) : NULL;
    home = home ? home : resource_pick(w, is_filled);
    struct survey survey = {0};
    /* The type of the results grows. */
    if (!home || home == w->results.variables[0] || home->flags & INST_PINNED ||
        !survey_type(type_pointee(home->type), &survey))
        return false;
    uint32_t storage = home->type->words[0];
    bool is_buffer = !type_is_private_pointer(home->type) && storage != SpvStorageClassInput;
    bool is_constant = is_buffer && is_never_written(home);
    bool may_race = is_buffer && !is_constant && (w->invocations > 1 || !writer_is_in_compute(w));
    /* Elsewhere a parameter may point to it, and a compiler may assume that none does. */
    bool may_alias = storage == SpvStorageClassPrivate && !home->block &&
                     function_definition(w->b.after->block->function) != operand(w->entry, 1);
    if (may_race || may_alias || (storage == SpvStorageClassPushConstant && survey.has_arrays) ||
        !storage_may_write(w, WORDS))
        return false;

    if (home->op == SpvOpVariable && !home->block)
        interfaces_add(w->module, home);
    bool is_sure = is_constant && !survey.is_relaxed &&
                   !annotation_of_kind(home, SpvDecorationRelaxedPrecision);
    storage_use(w, (struct place){home, is_sure ? resource_contents() : any_value(false),
                                  LEAST_RUNTIME_LENGTH, .is_read_only = true});
    return true;
}

const struct step step_read_variable = {
    .summary = "Reads a buffer, input or variable that the module already has.",
    .weight = 10,
    STATEMENT(read_variable),
};
