#include "mutator/steps/memory/variable_pointers.h"

enum {
    MOST_OPERANDS = 8,
    MOST_USES = 256
};

/* A matrix's layout is in its struct, which a variable pointer has lost sight of. */
static bool avoids_matrices(const struct inst *chain)
{
    if (chain->word_count > MOST_OPERANDS)
        return false;
    for (uint32_t i = 0; i < chain->word_count; i++) {
        const struct inst *type = chain_type_after(chain, i);
        if (!type || type->op == SpvOpTypeMatrix)
            return false;
    }
    return true;
}

struct inst *variable_pointer_base(struct inst *pointer)
{
    bool is_buffer = type_points_into(pointer->type, SpvStorageClassStorageBuffer);
    if (!is_buffer && !type_points_into(pointer->type, SpvStorageClassWorkgroup))
        return NULL;
    /* Which descriptor of an array is used must stay plain to see. */
    struct inst *variable = pointer_variable(pointer);
    if (!variable || !type_is_scalar(type_scalar(type_pointee(pointer->type))) ||
        (is_buffer ? type_pointee(variable->type)->op != SpvOpTypeStruct
                   : !variable_is_internal(variable)))
        return NULL;
    for (const struct inst *chain = pointer; chain != variable; chain = operand(chain, 0))
        if (chain->flags & (INST_DECORATED | INST_PINNED) || !avoids_matrices(chain))
            return NULL;
    return variable;
}

struct requirement variable_pointer_requirement(const struct module *module,
                                                const struct inst *pointer)
{
    bool is_general = type_points_into(pointer->type, SpvStorageClassWorkgroup) ||
                      module_has_capability(module, SpvCapabilityVariablePointers);
    return (struct requirement){is_general ? SpvCapabilityVariablePointers
                                           : SpvCapabilityVariablePointersStorageBuffer,
                                SPIRV_VERSION(1, 3), "SPV_KHR_variable_pointers"};
}

struct inst *variable_pointer_array(const struct inst *chain)
{
    if (!inst_is_access_chain(chain) || chain->word_count < 2)
        return NULL;
    struct inst *type = chain_type_after(chain, chain->word_count - 2U);
    return type && (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray) ? type : NULL;
}

/* Like `type`, with that ArrayStride. Nothing removes a decorated type, so it is made once.
 * NULL if there are too many to look through. */
static struct inst *strided_pointer(struct module *module, struct inst *type, uint32_t stride)
{
    uint32_t looked = 0;
    foreach_use (use, type_pointee(type)) {
        if (++looked > MOST_USES)
            return NULL;
        if (type_points_into(use->user, type->words[0]) &&
            decoration_literal_of(use->user, SpvDecorationArrayStride) == stride)
            return use->user;
    }
    struct inst *strided = inst_create(module, SpvOpTypePointer, NULL, args_of(module, type, 0));
    inst_place_in_section(module, strided, SECTION_DECLARATIONS);
    add_literal_decoration(module, strided, SpvDecorationArrayStride, stride);
    return strided;
}

struct inst *variable_pointer_strided(struct module *module, struct inst *type,
                                      const struct inst *array)
{
    uint32_t stride = decoration_literal_of(array, SpvDecorationArrayStride);
    bool is_buffer = type_points_into(type, SpvStorageClassStorageBuffer);
    /* With explicit layouts, even a pointer to shared memory would need a stride. */
    if (is_buffer != (stride != NO_LITERAL) ||
        (!is_buffer &&
         module_has_capability(module, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR)))
        return NULL;
    return is_buffer ? strided_pointer(module, type, stride) : type;
}
