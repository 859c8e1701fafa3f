#include "mutator/steps/writing/result_buffer.h"

#include "mutator/ir/known_buffer.h"
#include "mutator/steps/memory/workgroup.h"
#include "mutator/steps/reserved_buffers.h"
#include "mutator/steps/writing/inputs.h"
#include "mutator/steps/writing/results.h"
#include "mutator/steps/writing/types.h"

enum {
    LANES = 4,
    ROW_BYTES = 16,
    ROWS_AT_A_TIME = 4,
    MOST_ROWS = 64,
    MOST_VECTORS = 2048, /* rows times invocations; an interpreter must fill and compare them */
    MOST_USES = 256,
};

static struct inst *rows_of(const struct inst *buffer)
{
    return operand(type_pointee(buffer->type), 0);
}

static bool has_our_layout(const struct writer *w, const struct inst *buffer)
{
    if (!reserved_buffer_is_writable(buffer) || type_pointee(buffer->type)->word_count != 1)
        return false;
    const struct inst *rows = rows_of(buffer);
    uint32_t count = type_member_count(rows);
    if (rows->op != SpvOpTypeArray || !count || count > MOST_ROWS ||
        !is_decorated_as(rows, SpvDecorationArrayStride, ROW_BYTES * w->invocations))
        return false;
    struct inst *row = operand(rows, 0);
    if (w->invocations > 1) {
        if (row->op != SpvOpTypeArray || type_member_count(row) != w->invocations)
            return false;
        row = operand(row, 0);
    }
    return type_lanes(row) == LANES && kind_of(type_scalar(row)) == KIND_U32;
}

/* A row whose index has been disguised beyond recognition is merely taken twice. */
static uint64_t used_rows(const struct inst *buffer)
{
    uint64_t used = 0;
    uint32_t looked = 0;
    for (const struct use *use = buffer->uses; use; use = use->next) {
        uint64_t row;
        if (++looked > MOST_USES)
            return UINT64_MAX;
        if (inst_is_access_chain(use->user) && use->user->word_count > 2 &&
            constant_integer(original_of(operand(use->user, 2)), &row))
            used |= (uint64_t)1 << row % MOST_ROWS;
    }
    return used;
}

bool result_buffer_find(struct writer *w)
{
    struct inst **buffer = w->results.variables;
    if (!reserved_buffer_find(w->module, RESULTS_BINDING, buffer) ||
        (w->invocations > 1 && !workgroup_may_load_built_in(w->cx, SpvBuiltInLocalInvocationIndex)))
        return false;
    return *buffer ? has_our_layout(w, *buffer)
                   : reserved_buffer_may_be_added(w->cx, RESOURCE_STORAGE_BUFFER);
}

static struct inst *result_buffer(struct writer *w)
{
    struct module *module = w->module;
    struct inst **buffer = w->results.variables;
    if (!*buffer) {
        struct inst *row = type_of_shape(w, KIND_U32, LANES, 1);
        if (w->invocations > 1)
            row = declare_strided_array(module, row, w->invocations, ROW_BYTES);
        struct inst *rows =
            declare_strided_array(module, row, ROWS_AT_A_TIME, ROW_BYTES * w->invocations);
        *buffer = reserved_buffer_declare(module, RESULTS_BINDING, ARGS(ID(rows)), true);
    }
    if (!w->results.used_rows) {
        w->results.used_rows = used_rows(*buffer);
        interfaces_add(module, *buffer);
    }
    return *buffer;
}

/* A constant needs only its type, so right after that it comes before the array. */
static void lengthen(struct module *module, struct inst *array, uint32_t length)
{
    struct inst *constant = constant_uint32(module, length);
    if (module->section_last[SECTION_DECLARATIONS] == constant)
        module->section_last[SECTION_DECLARATIONS] = constant->prev;
    inst_splice_after(constant, constant, constant->type);
    use_replace(&array->operands[1], constant);
}

static uint32_t take_row(struct writer *w)
{
    struct inst *rows = rows_of(result_buffer(w));
    uint32_t most =
        MOST_VECTORS / w->invocations < MOST_ROWS ? MOST_VECTORS / w->invocations : MOST_ROWS;
    uint64_t free = ~w->results.used_rows & low_bits(most);
    uint32_t row = free ? (uint32_t)__builtin_ctzll(free) : pick_below(w->cx, most);
    w->results.used_rows |= (uint64_t)1 << row;
    if (row >= type_member_count(rows))
        lengthen(w->module, rows, (row / ROWS_AT_A_TIME + 1) * ROWS_AT_A_TIME);
    return row;
}

/* With `lane` at LANES, a pointer to the whole row. */
static struct inst *write_pointer(struct writer *w, uint32_t row, uint32_t lane)
{
    struct module *module = w->module;
    struct inst *buffer = result_buffer(w);
    struct args chain = args_new(module, 5);
    args_add(&chain, ID(buffer));
    args_add(&chain, ID(constant_uint32(module, 0)));
    args_add(&chain, ID(constant_uint32(module, row)));
    if (w->invocations > 1)
        args_add(&chain, ID(write_invocation_index(w)));
    if (lane < LANES)
        args_add(&chain, ID(constant_uint32(module, lane)));
    struct inst *type = type_of_shape(w, KIND_U32, lane < LANES ? 1 : LANES, 1);
    return build_args(&w->b, SpvOpAccessChain, type_pointer(module, buffer->words[0], type), chain);
}

struct inst *write_result_row(struct writer *w)
{
    return write_pointer(w, take_row(w), LANES);
}

static struct inst *write_result_lane(struct writer *w)
{
    if (!w->results.open_lanes) {
        w->results.open_row = take_row(w);
        w->results.open_lanes = LANES;
    }
    return write_pointer(w, w->results.open_row, LANES - w->results.open_lanes--);
}

void result_buffer_store(struct writer *w, struct inst *value)
{
    bool is_vector = type_is_vector(value->type);
    /* In a loop, a plain store would show only the last trip. */
    bool mixes = type_is_made_of(value->type, SpvOpTypeInt) && writer_runs(w) > w->invocations &&
                 !one_in(w->cx, 4);
    value = is_vector ? build_four_lanes(&w->b, value) : value;
    struct inst *pointer = is_vector ? write_result_row(w) : write_result_lane(w);
    if (mixes)
        value = build_mixed(&w->b, build_load(&w->b, pointer), value);
    else if (value->type != type_pointee(pointer->type))
        value = build(&w->b, SpvOpBitcast, type_pointee(pointer->type), ID(value));
    build_store(&w->b, pointer, value);
}
