#include "mutator/steps/writing/inputs.h"

#include "mutator/ir/known_buffer.h"
#include "mutator/steps/memory/workgroup.h"
#include "mutator/steps/reserved_buffers.h"
#include "mutator/steps/writing/expressions.h"

enum {
    LANES = 4,
    ROWS_OF_A_KIND = 2,
    ROWS = 3 * ROWS_OF_A_KIND,
    MOST_LOOKS = 32,
};

static const enum scalar_kind row_kinds[] = {KIND_U32, KIND_S32, KIND_F32};

static bool is_input_block(const struct inst *block)
{
    for (uint32_t row = 0; row < ROWS && block->word_count == ROWS; row++) {
        struct inst *member = operand(block, row);
        if (type_lanes(member) != LANES ||
            kind_of(type_scalar(member)) != row_kinds[row / ROWS_OF_A_KIND])
            return false;
    }
    return block->word_count == ROWS;
}

bool inputs_find(struct writer *w)
{
    if (!reserved_buffer_find(w->module, INPUTS_BINDING, &w->inputs))
        return false;
    if (!w->inputs)
        return reserved_buffer_may_be_added(w->cx, RESOURCE_UNIFORM_BUFFER);
    return !reserved_buffer_is_writable(w->inputs) && is_input_block(type_pointee(w->inputs->type));
}

static struct inst *input_buffer(struct writer *w)
{
    if (!w->inputs) {
        struct args rows = args_new(w->module, ROWS);
        for (uint32_t row = 0; row < ROWS; row++)
            args_add(&rows, ID(type_of_shape(w, row_kinds[row / ROWS_OF_A_KIND], LANES, 1)));
        w->inputs = reserved_buffer_declare(w->module, INPUTS_BINDING, rows, false);
    }
    interfaces_add(w->module, w->inputs);
    return w->inputs;
}

/* For a 32-bit kind. */
static struct inst *load_lanes(struct writer *w, enum scalar_kind kind, uint32_t lanes)
{
    struct module *module = w->module;
    uint32_t first_row = ROWS_OF_A_KIND * (kind == KIND_F32 ? 2U : kind == KIND_S32);
    struct args chain = args_new(module, 3);
    args_add(&chain, ID(input_buffer(w)));
    args_add(&chain, ID(constant_uint32(module, first_row + pick_below(w->cx, ROWS_OF_A_KIND))));
    if (lanes == 1)
        args_add(&chain, ID(constant_uint32(module, pick_below(w->cx, LANES))));
    struct inst *pointer_type = type_pointer(module, SpvStorageClassUniform,
                                             type_of_shape(w, kind, lanes == 1 ? 1 : LANES, 1));
    struct inst *value =
        build_load(&w->b, build_args(&w->b, SpvOpAccessChain, pointer_type, chain));
    if (lanes == 1 || lanes == LANES)
        return value;
    struct args picked = ARGS(ID(value), ID(value), LITERAL(3), LITERAL(1), LITERAL(0));
    picked.count = 2 + lanes;
    return build_args(&w->b, SpvOpVectorShuffle, type_of_shape(w, kind, lanes, 1), picked);
}

struct inst *write_invocation_index(struct writer *w)
{
    if (w->invocations == 1)
        return constant_uint32(w->module, 0);
    for (uint32_t i = w->values.count; i-- && i + MOST_LOOKS > w->values.count;)
        if (w->values.at[i].value == w->invocation_index)
            return w->invocation_index;
    w->invocation_index = workgroup_load_built_in(&w->b, SpvBuiltInLocalInvocationIndex);
    return writer_remember(w, w->invocation_index, integer_within(0, w->invocations - 1));
}

static struct inst *write_word(struct writer *w, struct inst *type, bool is_uniform)
{
    struct inst *word = load_lanes(w, kind_of(type_scalar(type)), type_lanes(type));
    if (is_uniform || w->invocations == 1 || type_is_vector(type) || one_in(w->cx, 2))
        return word;
    SpvOp op = one_in(w->cx, 2) ? SpvOpIAdd : SpvOpBitwiseXor;
    return build(&w->b, op, type, ID(word), ID(write_invocation_index(w)));
}

static struct inst *write_integer(struct writer *w, struct inst *type, bool is_uniform)
{
    if (type_width(type) == 32)
        return write_word(w, type, is_uniform);
    if (type_width(type) == 64 && type_lanes(type) <= 2 && one_in(w->cx, 2))
        return build(&w->b, SpvOpBitcast, type, ID(load_lanes(w, KIND_U32, 2 * type_lanes(type))));
    bool is_signed = type_scalar(type)->words[1];
    struct inst *word = write_word(
        w, type_of_shape(w, is_signed ? KIND_S32 : KIND_U32, type_lanes(type), 1), is_uniform);
    return build(&w->b, is_signed ? SpvOpSConvert : SpvOpUConvert, type, ID(word));
}

/* The buffer's own floats may be anything, so an exact one is made from an integer. */
static struct inst *write_float(struct writer *w, struct inst *type, struct demand demand)
{
    if (!demand.is_sure && type_width(type) != 16 && one_in(w->cx, 2)) {
        struct inst *single = load_lanes(w, KIND_F32, type_lanes(type));
        return single->type == type ? single : build(&w->b, SpvOpFConvert, type, ID(single));
    }
    uint32_t grain = demand.grain && one_in(w->cx, 3) ? 1 + (demand.grain > 1) : 0;
    uint64_t size = (uint64_t)1 << ((demand.top < 4 ? (uint32_t)demand.top : 4) + grain);
    bool is_signed = one_in(w->cx, 2);
    struct inst *word =
        write_word(w, type_of_shape(w, is_signed ? KIND_S32 : KIND_U32, type_lanes(type), 1),
                   demand.is_uniform);
    struct range_of_integers range = is_signed
                                         ? (struct range_of_integers){0 - size, 2 * size - 1}
                                         : (struct range_of_integers){0, size > 1 ? size - 1 : 1};
    struct inst *value = build(&w->b, is_signed ? SpvOpConvertSToF : SpvOpConvertUToF, type,
                               ID(build_confined(w->cx, &w->b, word, range)));
    return grain ? build(&w->b, SpvOpFMul, type, ID(value),
                         ID(constant_float(w->module, type, 1.0 / (1 << grain))))
                 : value;
}

struct inst *write_input(struct writer *w, struct inst *type, struct demand demand)
{
    if (type_is_made_of(type, SpvOpTypeInt))
        return write_integer(w, type, demand.is_uniform);
    if (type_is_made_of(type, SpvOpTypeFloat))
        return write_float(w, type, demand);
    if (type_is_made_of(type, SpvOpTypeBool)) {
        struct inst *words = type_of_shape(w, KIND_U32, type_lanes(type), 1);
        struct inst *bit = build_confined(w->cx, &w->b, write_word(w, words, demand.is_uniform),
                                          (struct range_of_integers){0, 1});
        return build(&w->b, SpvOpINotEqual, type, ID(bit), ID(constant_splat(w->module, words, 0)));
    }
    uint32_t count = type_member_count(type);
    struct args members = args_new(w->module, count);
    for (uint32_t i = 0; i < count; i++)
        args_add(&members, i >= LANES && type->op == SpvOpTypeArray
                               ? members.at[i % LANES]
                               : ID(write_value(w, type_member(type, i), demand, DEPTH_OPAQUE)));
    return build_args(&w->b, SpvOpCompositeConstruct, type, members);
}
