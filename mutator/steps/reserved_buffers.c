#include "mutator/steps/reserved_buffers.h"

#include "mutator/ir/known_buffer.h"

enum {
    MEMBER_BYTES = 16
};

bool reserved_buffer_find(struct module *module, uint32_t binding, struct inst **buffer)
{
    *buffer = NULL;
    uint32_t holders = reserved_binding_holders(module, binding, buffer);
    if (holders != 1)
        return !holders;
    const struct inst *variable = *buffer;
    const struct inst *block = type_pointee(variable->type);
    return variable->op == SpvOpVariable && !variable->block && block &&
           block->op == SpvOpTypeStruct &&
           (variable->words[0] == SpvStorageClassUniform ||
            variable->words[0] == SpvStorageClassStorageBuffer) &&
           is_decorated_as(variable, SpvDecorationDescriptorSet, KNOWN_SET) &&
           is_decorated_as(block, SpvDecorationOffset, 0) &&
           !is_decorated_as(variable, SpvDecorationRelaxedPrecision, 0) &&
           !is_decorated_as(block, SpvDecorationRelaxedPrecision, 0);
}

bool reserved_buffer_is_writable(const struct inst *buffer)
{
    return buffer->words[0] == SpvStorageClassStorageBuffer ||
           !is_decorated_as(type_pointee(buffer->type), SpvDecorationBlock, 0);
}

bool reserved_buffer_may_be_added(const struct step_context *cx, enum resource_kind kind)
{
    return cx->profile->limits.sets > KNOWN_SET &&
           profile_has_room_for(cx->profile, cx->module, kind, 1);
}

struct inst *reserved_buffer_declare(struct module *module, uint32_t binding, struct args members,
                                     bool is_writable)
{
    bool has_class = is_writable && module->version >= SPIRV_VERSION(1, 3);
    SpvStorageClass storage = has_class ? SpvStorageClassStorageBuffer : SpvStorageClassUniform;
    struct inst *block = declare_anew(module, SpvOpTypeStruct, NULL, members);
    add_decoration(module, block,
                   is_writable && !has_class ? SpvDecorationBufferBlock : SpvDecorationBlock);
    for (uint32_t i = 0; i < members.count; i++)
        inst_add_global(
            module, SpvOpMemberDecorate,
            ARGS(ID(block), LITERAL(i), LITERAL(SpvDecorationOffset), LITERAL(i * MEMBER_BYTES)));
    struct inst *buffer = declare_anew(module, SpvOpVariable, type_pointer(module, storage, block),
                                       ARGS(LITERAL(storage)));
    add_literal_decoration(module, buffer, SpvDecorationDescriptorSet, KNOWN_SET);
    add_literal_decoration(module, buffer, SpvDecorationBinding, binding);
    return buffer;
}

struct inst *declare_strided_array(struct module *module, struct inst *element, uint32_t length,
                                   uint32_t stride)
{
    struct inst *array = declare_anew(module, SpvOpTypeArray, NULL,
                                      ARGS(ID(element), ID(constant_uint32(module, length))));
    add_literal_decoration(module, array, SpvDecorationArrayStride, stride);
    return array;
}
