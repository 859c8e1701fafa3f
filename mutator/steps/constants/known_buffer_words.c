#include "mutator/ir/known_buffer.h"
#include "mutator/steps/constants/opaque_words.h"
#include "mutator/steps/reserved_buffers.h"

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
    struct inst *buffer;
    if (!reserved_buffer_find(module, KNOWN_BINDING, &buffer) || buffer != variable)
        return false;
    const struct inst *block = type_pointee(variable->type);
    return !reserved_buffer_is_writable(variable) && block->word_count == 1 &&
           is_array_of_rows(operand(block, 0));
}

bool may_read_known_buffer(const struct step_context *cx)
{
    struct inst *buffer;
    if (cx->profile->keeps_demands || !can_add_private_variable(cx->module) ||
        !reserved_buffer_find(cx->module, KNOWN_BINDING, &buffer))
        return false;
    return buffer ? is_known_buffer(cx->module, buffer)
                  : reserved_buffer_may_be_added(cx, RESOURCE_UNIFORM_BUFFER);
}

/* A buffer that is there already may be listed only by the entry points that read it so far. */
static struct inst *listed_buffer(struct module *module)
{
    struct inst *buffer;
    reserved_buffer_find(module, KNOWN_BINDING, &buffer);
    if (!buffer) {
        struct inst *row = type_vector(module, type_uint32(module), LANES);
        struct inst *rows = declare_strided_array(module, row, ROWS, ROW_BYTES);
        buffer = reserved_buffer_declare(module, KNOWN_BINDING, ARGS(ID(rows)), false);
    }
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
