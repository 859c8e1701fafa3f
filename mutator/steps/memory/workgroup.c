#include "mutator/steps/memory/workgroup.h"

enum {
    MOST_INTERFACE_WORDS = 128,
    MOST_LOOKS = 1024,
    MOST_INVOCATIONS = 1024,
    TOO_LARGE = 1 << 20,
};

struct inst *workgroup_entry_point(const struct module *module)
{
    struct inst *entry = module_only_entry_point(module);
    return entry && module_is_shader(module) && entry->words[0] == SpvExecutionModelGLCompute &&
                   entry->word_count <= MOST_INTERFACE_WORDS
               ? entry
               : NULL;
}

/* Gives the input, or NULL if there is none. False if that is unclear. */
static bool find_built_in(const struct inst *entry, SpvBuiltIn built_in, struct inst **input)
{
    *input = NULL;
    foreach_operand (use, entry) {
        if (!type_points_into(use->value->type, SpvStorageClassInput))
            continue;
        uint32_t found = decoration_literal_of(use->value, SpvDecorationBuiltIn);
        if (found == built_in) {
            *input = use->value;
            return type_is_made_of(type_pointee(use->value->type), SpvOpTypeInt);
        }
        if (found == NO_LITERAL) /* a block, or a decoration group, may be hiding it */
            return false;
    }
    return true;
}

bool workgroup_may_load_built_in(const struct step_context *cx, SpvBuiltIn built_in)
{
    const struct inst *entry = workgroup_entry_point(cx->module);
    struct inst *input;
    return entry && !cx->module->opaque && find_built_in(entry, built_in, &input) &&
           (input || !cx->profile->keeps_demands);
}

struct inst *workgroup_load_built_in(struct builder *b, SpvBuiltIn built_in)
{
    struct inst *input;
    find_built_in(module_only_entry_point(b->module), built_in, &input);
    if (!input) {
        input = add_listed_variable(b->module, SpvStorageClassInput, type_uint32(b->module));
        add_literal_decoration(b->module, input, SpvDecorationBuiltIn, built_in);
    }
    return build_load(b, input);
}

struct inst *workgroup_try_built_in(struct step_context *cx, struct builder *b, SpvBuiltIn built_in)
{
    return workgroup_may_load_built_in(cx, built_in) ? workgroup_load_built_in(b, built_in) : NULL;
}

/* An upper estimate, or TOO_LARGE if there is none. */
static uint64_t shared_bytes(const struct inst *type, uint32_t *looked)
{
    const uint64_t member_alignment = 16;
    uint64_t count = type_member_count(type);
    uint64_t bytes = 0;
    if (++*looked > MOST_LOOKS || (type->op == SpvOpTypeStruct && type->flags & INST_DECORATED))
        return TOO_LARGE;
    if (type->op == SpvOpTypeBool)
        return 4;
    if (type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat)
        return type->words[0] > 32 ? 8 : 4;
    if (type->op == SpvOpTypeStruct) {
        for (uint32_t i = 0; i < count && bytes < TOO_LARGE; i++)
            bytes += (shared_bytes(operand(type, i), looked) + member_alignment - 1) &
                     ~(member_alignment - 1);
    } else if (count) {
        count += type->op == SpvOpTypeVector && count == 3;
        bytes = count * shared_bytes(operand(type, 0), looked);
    }
    return bytes && bytes < TOO_LARGE ? bytes : TOO_LARGE;
}

/* The product of three words from `first`, as literals or constants; 0 if it is not fixed. */
static uint32_t invocations_in(const struct inst *inst, uint32_t first, bool are_ids)
{
    uint64_t product = 1;
    if (inst->word_count != first + 3 || (are_ids && inst->operand_count != first + 3))
        return 0;
    for (uint32_t i = first; i < first + 3; i++) {
        uint64_t size = inst->words[i];
        if ((are_ids && (!operand(inst, i) || !constant_integer(operand(inst, i), &size))) ||
            size > MOST_INVOCATIONS)
            return 0;
        product *= size;
    }
    return product <= MOST_INVOCATIONS ? (uint32_t)product : 0;
}

static uint32_t read_size(const struct inst *entry)
{
    uint32_t invocations = 0;
    /* The WorkgroupSize built-in overrides the execution mode, and comes after it. */
    for (const struct inst *inst = entry;
         inst->section >= SECTION_ENTRY_POINTS && inst->section <= SECTION_ANNOTATIONS;
         inst = inst->next) {
        if (inst->op == SpvOpExecutionMode && inst->words[1] == SpvExecutionModeLocalSize)
            invocations = invocations_in(inst, 2, false);
        else if (inst->op == SpvOpExecutionModeId && inst->words[1] == SpvExecutionModeLocalSizeId)
            invocations = invocations_in(inst, 2, true);
        else if (inst->op == SpvOpDecorate && inst->word_count == 3 &&
                 inst->words[1] == SpvDecorationBuiltIn &&
                 inst->words[2] == SpvBuiltInWorkgroupSize)
            invocations = operand(inst, 0)->op == SpvOpConstantComposite
                              ? invocations_in(operand(inst, 0), 0, true)
                              : 0;
    }
    return invocations;
}

uint32_t workgroup_fixed_size(struct module *module)
{
    const struct inst *entry = workgroup_entry_point(module);
    if (entry && !module->workgroup_size)
        module->workgroup_size = 1 + read_size(entry);
    return entry ? module->workgroup_size - 1 : 0;
}

bool workgroup_has_room_for(const struct step_context *cx, uint64_t bytes)
{
    uint32_t looked = 0;
    for (const struct inst *inst = cx->module->section_last[SECTION_DECLARATIONS];
         inst && inst->section == SECTION_DECLARATIONS; inst = inst->prev) {
        if (++looked > MOST_LOOKS)
            return false;
        if (inst->op == SpvOpVariable && type_points_into(inst->type, SpvStorageClassWorkgroup))
            bytes += shared_bytes(type_pointee(inst->type), &looked);
    }
    /* Half of the limit leaves room for a driver's padding. */
    return bytes < TOO_LARGE && bytes <= cx->profile->limits.shared_bytes / 2;
}

struct inst *workgroup_try_slot(struct step_context *cx, struct builder *b, struct inst *type)
{
    struct module *module = cx->module;
    const struct inst *entry = workgroup_entry_point(module);
    if (!entry || module->opaque || cx->profile->keeps_demands)
        return NULL;
    uint32_t invocations = workgroup_fixed_size(module);
    if (!workgroup_has_room_for(cx, invocations * shared_bytes(type, &(uint32_t){0})))
        return NULL;
    if (invocations == 1)
        return add_listed_variable(module, SpvStorageClassWorkgroup, type);
    struct inst *index =
        invocations ? workgroup_try_built_in(cx, b, SpvBuiltInLocalInvocationIndex) : NULL;
    if (!index)
        return NULL;

    struct inst *array_type = intern(module, SpvOpTypeArray, NULL,
                                     ARGS(ID(type), ID(constant_uint32(module, invocations))));
    struct inst *array = add_listed_variable(module, SpvStorageClassWorkgroup, array_type);
    return build(b, SpvOpAccessChain, type_pointer(module, SpvStorageClassWorkgroup, type),
                 ID(array), ID(index));
}
