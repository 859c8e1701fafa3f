#include "mutator/ir/types.h"

#include "mutator/ir/constants.h"
#include "mutator/ir/intern.h"

/* With only a storage capability, narrow types may be loaded, stored and converted. */
static bool can_compute_with(const struct module *module, const struct inst *scalar)
{
    bool is_int = scalar->op == SpvOpTypeInt;
    if (!is_int && scalar->word_count > 1)
        return false; /* an encoding other than IEEE 754 */
    switch (scalar->words[0]) {
    case 8:
        return is_int && module->features & FEATURE_INT8;
    case 16:
        return module->features & (is_int ? FEATURE_INT16 : FEATURE_FLOAT16);
    default:
        return scalar->words[0] == 32 || scalar->words[0] == 64;
    }
}

static uint64_t members_size(const struct inst *type)
{
    uint64_t count = type_member_count(type);
    switch (type->op) {
    case SpvOpTypeVector:
        return count >= 2 && count <= 4 && type_is_scalar(operand(type, 0)) ? count : 0;
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
        return count * operand(type, 0)->plain_size;
    case SpvOpTypeStruct: {
        uint64_t size = 0;
        foreach_operand (member, type) {
            if (!type_is_plain(member->value))
                return 0;
            size += member->value->plain_size;
        }
        return size;
    }
    default:
        return 0;
    }
}

/* Newer than some of the headers that we build with. */
enum {
    CAPABILITY_FLOAT_CONTROLS2 = 6029
};

uint32_t feature_of_capability(uint32_t capability)
{
    switch (capability) {
    case SpvCapabilityKernel:
        return FEATURE_KERNEL;
    case SpvCapabilityLinkage:
        return FEATURE_LINKAGE;
    case SpvCapabilityInt8:
        return FEATURE_INT8;
    case SpvCapabilityInt16:
        return FEATURE_INT16;
    case SpvCapabilityFloat16:
        return FEATURE_FLOAT16;
    case CAPABILITY_FLOAT_CONTROLS2:
        return FEATURE_FLOAT_CONTROLS2;
    default:
        return 0;
    }
}

void type_measure(struct module *module, struct inst *type)
{
    if (type_is_image_or_sampler(type)) {
        module->features |= FEATURE_IMAGES;
    } else if (type->op == SpvOpTypeBool) {
        type->plain_size = 1;
    } else if (type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat) {
        type->plain_size = can_compute_with(module, type);
    } else if (!(type->flags & INST_DECORATED) || !type_is_aggregate(type)) {
        uint64_t size = members_size(type);
        type->plain_size = size && size < MAX_PLAIN_SIZE ? (uint16_t)(size + 1) : 0;
    }
}

uint32_t type_member_count(const struct inst *type)
{
    uint64_t length = 0;
    switch (type->op) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return type->words[1];
    case SpvOpTypeArray:
        return constant_integer(operand(type, 1), &length) && length <= UINT32_MAX
                   ? (uint32_t)length
                   : 0;
    case SpvOpTypeStruct:
        return type->word_count;
    default:
        return 0;
    }
}

struct inst *type_member(const struct inst *type, uint64_t index)
{
    switch (type->op) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return operand(type, 0);
    case SpvOpTypeStruct:
        return index < type->word_count ? operand(type, (uint32_t)index) : NULL;
    default:
        return NULL;
    }
}

struct inst *type_bool(struct module *module)
{
    return intern(module, SpvOpTypeBool, NULL, NO_ARGS);
}

struct inst *type_uint32(struct module *module)
{
    return intern(module, SpvOpTypeInt, NULL, ARGS(LITERAL(32), LITERAL(0)));
}

struct inst *type_vector(struct module *module, struct inst *scalar, uint32_t lanes)
{
    return lanes == 1 ? scalar
                      : intern(module, SpvOpTypeVector, NULL, ARGS(ID(scalar), LITERAL(lanes)));
}

struct inst *type_pointer(struct module *module, SpvStorageClass storage, struct inst *pointee)
{
    return intern(module, SpvOpTypePointer, NULL, ARGS(LITERAL(storage), ID(pointee)));
}
