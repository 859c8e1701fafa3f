#include "mutator/ir/known_buffer.h"
#include "mutator/steps/constants/opaque_words.h"

enum {
    LANES = 4,
    ROWS = KNOWN_WORDS / LANES,
    ROW_BYTES = LANES * sizeof(uint32_t),
};

static bool is_array_of_rows(const struct inst *array)
{
    if (array->op != SpvOpTypeArray || type_member_count(array) != ROWS)
        return false;
    struct inst *row = operand(array, 0);
    return is_decorated_as(array, SpvDecorationArrayStride, ROW_BYTES) &&
           type_is_made_of(row, SpvOpTypeInt) && type_lanes(row) == LANES &&
           type_width(row) == 32 && !type_scalar(row)->words[1];
}

bool is_known_buffer(struct module *module, const struct inst *variable)
{
    const struct inst *block = type_pointee(variable->type);
    struct inst *holder;
    return variable->op == SpvOpVariable && !variable->block && block &&
           variable->words[0] == SpvStorageClassUniform &&
           known_binding_holders(module, &holder) == 1 && holder == variable &&
           is_decorated_as(variable, SpvDecorationDescriptorSet, KNOWN_SET) &&
           !is_decorated_as(variable, SpvDecorationRelaxedPrecision, 0) &&
           block->op == SpvOpTypeStruct && block->word_count == 1 &&
           is_decorated_as(block, SpvDecorationBlock, 0) &&
           is_decorated_as(block, SpvDecorationOffset, 0) &&
           !is_decorated_as(block, SpvDecorationRelaxedPrecision, 0) &&
           is_array_of_rows(operand(block, 0));
}

bool may_read_known_buffer(const struct step_context *cx)
{
    struct inst *holder;
    if (cx->profile->keeps_demands || !can_add_private_variable(cx->module))
        return false;
    if (known_binding_holders(cx->module, &holder))
        return is_known_buffer(cx->module, holder);
    return cx->profile->limits.sets > KNOWN_SET &&
           profile_has_room_for(cx->profile, cx->module, RESOURCE_UNIFORM_BUFFER, 1);
}

static struct inst *declare_buffer(struct module *module)
{
    struct inst *row = type_vector(module, type_uint32(module), LANES);
    struct inst *array = declare_anew(module, SpvOpTypeArray, NULL,
                                      ARGS(ID(row), ID(constant_uint32(module, ROWS))));
    add_literal_decoration(module, array, SpvDecorationArrayStride, ROW_BYTES);
    struct inst *block = declare_anew(module, SpvOpTypeStruct, NULL, ARGS(ID(array)));
    add_decoration(module, block, SpvDecorationBlock);
    inst_add_global(module, SpvOpMemberDecorate,
                    ARGS(ID(block), LITERAL(0), LITERAL(SpvDecorationOffset), LITERAL(0)));
    struct inst *buffer =
        declare_anew(module, SpvOpVariable, type_pointer(module, SpvStorageClassUniform, block),
                     ARGS(LITERAL(SpvStorageClassUniform)));
    add_literal_decoration(module, buffer, SpvDecorationDescriptorSet, KNOWN_SET);
    add_literal_decoration(module, buffer, SpvDecorationBinding, KNOWN_BINDING);
    return buffer;
}

/* A buffer that is there already may be listed only by the entry points that read it so far. */
static struct inst *listed_buffer(struct module *module)
{
    struct inst *buffer;
    if (!known_binding_holders(module, &buffer))
        buffer = declare_buffer(module);
    interfaces_add(module, buffer);
    return buffer;
}

/* Loads the word itself, or its whole row. */
static struct inst *build_known_load(struct step_context *cx, struct builder *b, uint32_t index)
{
    struct module *module = cx->module;
    bool loads_row = one_in(cx, 4);
    struct args chain = args_new(module, 4);
    args_add(&chain, ID(listed_buffer(module)));
    args_add(&chain, ID(constant_uint32(module, 0)));
    args_add(&chain, ID(constant_uint32(module, index / LANES)));
    if (!loads_row)
        args_add(&chain, ID(constant_uint32(module, index % LANES)));
    struct inst *type = type_vector(module, type_uint32(module), loads_row ? LANES : 1);
    struct inst *pointer =
        build_args(b, SpvOpAccessChain, type_pointer(module, SpvStorageClassUniform, type), chain);
    struct inst *value = build_load(b, pointer);
    if (loads_row)
        value = build_extract(b, value, index % LANES);
    facts_record_equal(module, constant_uint32(module, known_words[index]), value);
    return value;
}

struct inst *build_word_from_known_buffer(struct step_context *cx, struct builder *b, uint32_t word)
{
    for (uint32_t index = 0; index < KNOWN_WORDS; index++)
        if (known_words[index] == word && !one_in(cx, 4))
            return build_known_load(cx, b, index);

    uint32_t index = pick_below(cx, KNOWN_WORDS);
    const struct {
        SpvOp op;
        uint32_t other;
    } corrections[] = {
        {SpvOpIAdd, word - known_words[index]},
        {SpvOpISub, known_words[index] - word},
        {SpvOpBitwiseXor, known_words[index] ^ word},
    };
    uint32_t choice = pick_below(cx, COUNT_OF(corrections));
    struct inst *loaded = build_known_load(cx, b, index);
    struct inst *other = constant_uint32(cx->module, corrections[choice].other);
    return build(b, corrections[choice].op, loaded->type, ID(loaded), ID(other));
}
