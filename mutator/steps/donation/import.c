#include "mutator/steps/donation/import.h"

enum {
    MOST_DEPTH = 6,
    MOST_ELEMENTS = 16,
    SHORT_LENGTH = 4
};

static const struct number {
    SpvOp op;
    uint32_t width;
    struct requirement requirement;
} numbers[] = {
    {SpvOpTypeInt, 32, {0}},
    {SpvOpTypeFloat, 32, {0}},
    {SpvOpTypeInt, 8, {SpvCapabilityInt8}},
    {SpvOpTypeInt, 16, {SpvCapabilityInt16}},
    {SpvOpTypeInt, 64, {SpvCapabilityInt64}},
    {SpvOpTypeFloat, 16, {SpvCapabilityFloat16}},
    {SpvOpTypeFloat, 64, {SpvCapabilityFloat64}},
};

static const struct number *number_of(const struct inst *type)
{
    for (const struct number *number = numbers; number < numbers + COUNT_OF(numbers); number++)
        if (type->op == number->op && type->words[0] == number->width &&
            type->word_count == (type->op == SpvOpTypeInt ? 2 : 1))
            return number;
    return NULL;
}

static uint32_t imported_length(const struct inst *array)
{
    uint32_t length = type_member_count(array);
    return length && length <= MOST_ELEMENTS ? length : SHORT_LENGTH;
}

static uint32_t data_size(const struct step_context *cx, const struct inst *type, uint32_t depth)
{
    uint32_t size = 0;
    uint32_t count = type_member_count(type);
    if (depth > MOST_DEPTH)
        return 0;
    switch (type->op) {
    case SpvOpTypeBool:
        return 1;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        size = data_size(cx, operand(type, 0), depth + 1);
        size *= count >= 2 && count <= 4 && (size == 1 || type->op == SpvOpTypeMatrix) ? count : 0;
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        size = imported_length(type) * data_size(cx, operand(type, 0), depth + 1);
        break;
    case SpvOpTypeStruct:
        foreach_operand (member, type) {
            uint32_t more = data_size(cx, member->value, depth + 1);
            if (!more || (size += more) >= MAX_PLAIN_SIZE)
                return 0;
        }
        break;
    default:
        return number_of(type) && may_require(cx, number_of(type)->requirement);
    }
    return size && size < MAX_PLAIN_SIZE ? size + 1 : 0;
}

uint32_t imported_size(const struct step_context *cx, const struct inst *type)
{
    return data_size(cx, type_pointee(type) ? type_pointee(type) : type, 0);
}

static struct inst *declare_type(struct cloner *globals, struct inst *type)
{
    struct module *module = globals->module;
    if (type_pointee(type))
        return type_pointer(module, SpvStorageClassFunction,
                            import_type(globals, type_pointee(type)));
    if (type->op == SpvOpTypeBool)
        return type_bool(module);
    if (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray) {
        struct inst *element = import_type(globals, operand(type, 0));
        return intern(module, SpvOpTypeArray, NULL,
                      ARGS(ID(element), ID(constant_uint32(module, imported_length(type)))));
    }
    if (number_of(type))
        require(module, number_of(type)->requirement);
    struct args args = args_of(module, type, 0);
    foreach_operand (member, type)
        args.at[use_index(member)] = ID(import_type(globals, member->value));
    return intern(module, type->op, NULL, args);
}

struct inst *import_type(struct cloner *globals, struct inst *type)
{
    if (!type->copy)
        clone_as(globals, type, declare_type(globals, type));
    return type->copy;
}

struct inst *pick_filled_constant(struct step_context *cx, struct inst *type)
{
    if (!type_is_plain(type) || type_is_scalar(type_scalar(type)))
        return pick_constant(cx, type);
    struct args members = args_new(cx->module, type_member_count(type));
    for (uint32_t i = 0; i < type_member_count(type); i++)
        args_add(&members, ID(pick_filled_constant(cx, type_member(type, i))));
    return intern(cx->module, SpvOpConstantComposite, type, members);
}

static struct inst *declare_composite(struct step_context *cx, struct cloner *globals,
                                      struct inst *value, struct inst *type)
{
    struct args members = args_new(cx->module, type_member_count(type));
    for (uint32_t i = 0; i < type_member_count(type); i++) {
        struct inst *member = i < value->word_count ? operand(value, i) : NULL;
        bool fits = member && !member->block && member->type == type_member(value->type, i);
        args_add(&members, ID(fits ? import_constant(cx, globals, member)
                                   : pick_filled_constant(cx, type_member(type, i))));
    }
    return intern(cx->module, SpvOpConstantComposite, type, members);
}

static struct inst *declare_constant(struct step_context *cx, struct cloner *globals,
                                     struct inst *value)
{
    struct inst *type = import_type(globals, value->type);
    SpvOp op = value->op;
    if (op == SpvOpConstantNull)
        return constant_null(cx->module, type);
    if ((op == SpvOpConstantComposite || op == SpvOpSpecConstantComposite) && !type_is_scalar(type))
        return declare_composite(cx, globals, value, type);
    if (type->op == SpvOpTypeBool)
        return constant_bool(cx->module, op == SpvOpConstantTrue || op == SpvOpSpecConstantTrue);
    if ((op != SpvOpConstant && op != SpvOpSpecConstant) || !type_is_scalar(type))
        return pick_filled_constant(cx, type);
    uint64_t high = value->word_count > 1 ? value->words[1] : 0;
    return constant_splat(cx->module, type, high << 32 | value->words[0]);
}

struct inst *import_constant(struct step_context *cx, struct cloner *globals, struct inst *value)
{
    if (!value->copy)
        clone_as(globals, value, declare_constant(cx, globals, value));
    return value->copy;
}
