#include "mutator/steps/writing/expressions.h"

#include "mutator/steps/constants/expressions.h"
#include "mutator/steps/writing/inputs.h"
#include "mutator/steps/writing/places.h"
#include "mutator/steps/writing/results.h"

enum {
    MOST_LOOKS = 16
};

static bool is_specializable(const struct writer *w, SpvOp op, struct args args)
{
    bool has_spec_operand = false;
    for (uint32_t i = 0; i < args.count; i++) {
        const struct inst *value = args.at[i].value;
        if (value && (value->op < SpvOpConstantTrue || value->op > SpvOpSpecConstantOp))
            return false;
        has_spec_operand |= value && value->op >= SpvOpSpecConstantTrue;
    }
    /* The writer's divisors and shifts are safe, so it matters not when they are evaluated. */
    return has_spec_operand &&
           (op_has_total_spec_form(op) || (op >= SpvOpUDiv && op <= SpvOpSMod && op != SpvOpFDiv) ||
            (op >= SpvOpShiftRightLogical && op <= SpvOpShiftLeftLogical) ||
            (op == SpvOpUConvert && w->module->version >= SPIRV_VERSION(1, 4)));
}

struct inst *write_pure(struct writer *w, SpvOp op, struct inst *type, struct args args)
{
    bool has_all_members = op != SpvOpCompositeConstruct || args.count == type_member_count(type);
    if (w->habits.specializes && has_all_members && is_specializable(w, op, args))
        return declare_spec_op(w->module, op, type, args);
    return build_args(&w->b, op, type, args);
}

struct inst *write_glsl(struct writer *w, uint32_t number, struct inst *type, struct args operands)
{
    struct args args = args_new(w->module, operands.count + 2);
    args_add(&args, ID(import_set(w->module, GLSL_SET_NAME)));
    args_add(&args, LITERAL(number));
    for (uint32_t i = 0; i < operands.count; i++)
        args_add(&args, operands.at[i]);
    return build_args(&w->b, SpvOpExtInst, type, args);
}

static struct inst *guard_float(struct writer *w, struct inst *value, struct demand known,
                                struct demand demand)
{
    /* An imprecise division by zero only spoils its result, and a guard would hide the divisor. */
    if (demand.is_any_sign && !demand.is_sure && !one_in(w->cx, 4))
        return value;
    struct inst *type = value->type;
    float reach = (float)(1U << known.top);
    if (known.is_sure && reach <= demand.high && demand.low <= -reach)
        return value;
    if (known.is_sure && reach <= demand.high && demand.low == 0)
        return write_glsl(w, GLSLstd450FAbs, type, ARGS(ID(value)));
    struct inst *low = constant_float(w->module, type, demand.low);
    struct inst *high = constant_float(w->module, type, demand.high);
    return write_glsl(w, GLSLstd450FClamp, type, ARGS(ID(value), ID(low), ID(high)));
}

struct inst *write_guard(struct writer *w, struct inst *value, struct demand known,
                         struct demand demand)
{
    if (demand.is_bounded)
        return guard_float(w, value, known, demand);
    if (!type_is_made_of(value->type, SpvOpTypeInt) ||
        range_contains(demand.range, known.range, type_width(value->type)))
        return value;
    known.range = demand.range;
    return writer_remember(w, build_confined(w->cx, &w->b, value, demand.range), known);
}

/* The latest values come first, so that a chain of them is likely. */
static const struct scoped_value *pick_scoped(struct writer *w, const struct inst *type,
                                              struct demand demand)
{
    const struct scoped_value *found = NULL;
    uint32_t count = w->values.count;
    for (uint32_t i = 1; i <= count && i <= MOST_LOOKS; i++) {
        const struct scoped_value *scoped = &w->values.at[count - i];
        if (scoped->value->type != type || !demand_is_met(demand, scoped->known))
            continue;
        found = scoped;
        if (one_in(w->cx, 3))
            break;
    }
    return found;
}

static struct inst *write_opaque(struct writer *w, struct inst *type, struct demand demand)
{
    struct demand known = demand_unbounded(demand);
    struct inst *value =
        w->places.count && !one_in(w->cx, 3) ? read_any_place(w, type, known) : NULL;
    const struct scoped_value *scoped =
        value || one_in(w->cx, 4) ? NULL : pick_scoped(w, type, demand);
    if (scoped)
        return write_guard(w, scoped->value, scoped->known, demand);
    if (!value && (w->lacks_inputs || !writer_has_room(w)))
        return pick_literal(w, type, demand);
    value = value ? value : write_input(w, type, known);
    return write_guard(w, writer_remember(w, value, known), known, demand);
}

static struct inst *write_leaf(struct writer *w, struct inst *type, struct demand demand,
                               bool is_opaque)
{
    uint32_t constants = w->habits.constants;
    if (constants < 8 && (is_opaque || pick_below(w->cx, 8) >= constants))
        return write_opaque(w, type, demand);
    struct inst *literal = pick_literal(w, type, demand);
    return w->habits.specializes && one_in(w->cx, 2) ? specialize_literal(w, literal, demand)
                                                     : literal;
}

struct inst *write_value(struct writer *w, struct inst *type, struct demand demand, uint32_t depth)
{
    if (type_is_made_of(type, SpvOpTypeFloat))
        demand = demand_at_width(demand, type_width(type));
    if (depth < DEPTH_OPERATION || !writer_has_room(w))
        return write_leaf(w, type, demand, depth != DEPTH_LEAF);

    struct demand known = demand_unbounded(demand);
    struct inst *value = NULL;
    if (pick_below(w->cx, 8) >= w->habits.composites)
        value = write_operation(w, type, known, depth);
    value = value ? value : write_move(w, type, known, depth);
    if (!value)
        return write_leaf(w, type, demand, true);
    return write_guard(w, writer_remember(w, value, known), known, demand);
}

uint32_t pick_depth(struct writer *w)
{
    static const uint8_t further[] = {0, 1, 1, 1, 2, 2, 3, 4};
    return DEPTH_OPERATION + pick_from(w->cx, further);
}

uint32_t pick_side_depth(struct writer *w, uint32_t depth)
{
    return one_in(w->cx, 4) ? pick_below(w->cx, depth) : DEPTH_LEAF;
}

struct inst *write_condition(struct writer *w, bool is_uniform)
{
    struct demand demand = any_value(true);
    demand.is_uniform = is_uniform;
    return write_value(w, type_bool(w->module), demand, DEPTH_OPERATION + one_in(w->cx, 3));
}

struct inst *write_affine_index(struct writer *w, struct scoped_value scoped, uint32_t count)
{
    struct inst *value = scoped.value;
    struct inst *type = value->type;
    struct range_of_integers range = scoped.known.range;
    uint64_t factor = 2 + one_in(w->cx, 4);
    if (range.span * factor < count && one_in(w->cx, 4)) {
        value =
            build(&w->b, SpvOpIMul, type, ID(value), ID(constant_splat(w->module, type, factor)));
        range = (struct range_of_integers){range.first * factor, range.span * factor};
    }
    uint64_t spare = count - 1 - range.span;
    uint64_t first = range.first & UINT32_MAX;
    uint64_t wanted =
        first <= spare && one_in(w->cx, 2) ? first : pick_below(w->cx, (uint32_t)spare + 1);
    if (one_in(w->cx, 8))
        return build(&w->b, SpvOpISub, type,
                     ID(constant_splat(w->module, type, wanted + first + range.span)), ID(value));
    if (wanted == first)
        return value;
    bool subtracts = wanted < first && one_in(w->cx, 2);
    return build(&w->b, subtracts ? SpvOpISub : SpvOpIAdd, type, ID(value),
                 ID(constant_splat(w->module, type, subtracts ? first - wanted : wanted - first)));
}

/* A value whose range is narrow enough, such as a loop's counter, needs no guard. */
static struct inst *write_offset_counter(struct writer *w, uint32_t count)
{
    for (uint32_t i = w->values.count; i-- && i + MOST_LOOKS * 4 > w->values.count;) {
        struct scoped_value scoped = w->values.at[i];
        struct inst *type = scoped.value->type;
        if (type->op == SpvOpTypeInt && type_width(type) == 32 && scoped.known.is_sure &&
            scoped.known.range.span < count && !one_in(w->cx, 4))
            return write_affine_index(w, scoped, count);
    }
    return NULL;
}

struct inst *write_index(struct writer *w, uint32_t count)
{
    struct inst *index = write_offset_counter(w, count);
    if (index)
        return index;
    struct inst *type = type_of_kind(w, pick_kind(w, KINDS_WORD));
    if (one_in(w->cx, 2))
        return constant_splat(w->module, type, pick_below(w->cx, count));
    return write_value(w, type, integer_within(0, count - 1), DEPTH_OPAQUE);
}

bool write_computation(struct writer *w)
{
    struct inst *type = pick_type(w);
    struct demand demand = any_value(one_in(w->cx, 3));
    observe(w, write_value(w, type, demand, pick_depth(w)));
    return true;
}
