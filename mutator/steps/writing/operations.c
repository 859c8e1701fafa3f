/* Writes a row of the operations table. */
#include "mutator/steps/writing/expressions.h"

enum {
    MOST_TRIES = 1024,
    UNGUARDED_ONE_IN = 32,
    IGNORES_HABITS_AFTER = 128,
    CORE_ROWS = SpvOpBitCount + 1 - SpvOpConvertFToU + 1, /* and OpTranspose */
    GLSL_ROWS = OPERATION_COUNT - GLSL_OPERATIONS,
};

/* The types of one instruction. */
struct binding {
    enum scalar_kind kind, second;
    uint8_t sizes[DIMENSION_COUNT];
};

static bool bind_result(struct inst *type, struct binding *binding)
{
    bool is_matrix = type->op == SpvOpTypeMatrix;
    struct inst *column = is_matrix ? operand(type, 0) : type;
    uint8_t rows = (uint8_t)type_lanes(column);
    uint32_t columns = is_matrix ? type->words[1] : 1;
    *binding = (struct binding){kind_of(type_scalar(column)), KIND_COUNT, {0, 1, 2, 3, 4}};
    binding->sizes[DIMENSION_ROWS] = rows;
    binding->sizes[DIMENSION_SEVERAL_ROWS] = rows > 1 ? rows : 0;
    binding->sizes[DIMENSION_COLUMNS] = is_matrix ? (uint8_t)columns : 0;
    return binding->kind != KIND_COUNT &&
           (!is_matrix || (columns >= 2 && columns <= 4 && rows > 1));
}

static uint32_t kinds_of_width(enum scalar_kind kind)
{
    return 1U << kind & KINDS_INT ? 3U << (kind - (kind - KIND_U8) % 2) : 1U << kind;
}

static uint32_t second_kinds(const struct type_rule *rule, enum scalar_kind kind)
{
    return rule->second_kinds & ~(rule->flags & RULE_CONVERTS ? kinds_of_width(kind) : 0);
}

static bool fits(const struct writer *w, const struct type_rule *rule,
                 const struct binding *binding, struct demand demand)
{
    uint8_t columns = binding->sizes[DIMENSION_COLUMNS];
    return rule->result_kinds >> binding->kind & 1 &&
           binding->sizes[rule->result.rows] == binding->sizes[DIMENSION_ROWS] &&
           binding->sizes[rule->result.columns] == (columns ? columns : 1) &&
           !(demand.is_sure && rule->flags & RULE_IS_INEXACT) &&
           (!rule->second_kinds || second_kinds(rule, binding->kind) & w->habits.kinds) &&
           demand_affords(demand, rule->operands[0].guard);
}

/* Half of the rows are in use, and one that has just been used comes again often. */
static const struct operation *pick_operation(struct writer *w, const struct binding *binding,
                                              struct demand demand)
{
    uint32_t remembered =
        w->recent.count < COUNT_OF(w->recent.at) ? w->recent.count : COUNT_OF(w->recent.at);
    if (remembered && pick_below(w->cx, 8) < w->habits.repetitions) {
        const struct operation *operation = w->recent.at[pick_below(w->cx, remembered)];
        if (fits(w, &operation->rule, binding, demand))
            return operation;
    }
    for (uint32_t tries = 0; tries < MOST_TRIES; tries++) {
        uint64_t bits = random_bits(&w->cx->random);
        uint32_t row = (uint32_t)((bits >> 32) * (CORE_ROWS + GLSL_ROWS) >> 32);
        row = !row              ? SpvOpTranspose
              : row < CORE_ROWS ? SpvOpConvertFToU + row - 1
                                : GLSL_OPERATIONS + row - CORE_ROWS;
        const struct type_rule *rule = &operation_table[row].rule;
        /* Most rows fail here, and one branch that is seldom taken costs less than three. */
        uint64_t is_drawn = (uint64_t)(bits % MOST_RULE_WEIGHT < rule->weight) &
                            (uint64_t)rule->result_kinds >> binding->kind &
                            (tries > IGNORES_HABITS_AFTER ? 1 : w->habits.operations >> row % 64);
        if (is_drawn && fits(w, rule, binding, demand))
            return w->recent.at[w->recent.count++ % COUNT_OF(w->recent.at)] = &operation_table[row];
    }
    return NULL;
}

static struct inst *operand_type(struct writer *w, struct operand_rule wanted,
                                 const struct binding *binding)
{
    enum scalar_kind kind = wanted.is_second ? binding->second : binding->kind;
    /* A value from elsewhere may have a kind that the writer does not use. */
    if (wanted.is_any_sign && 1U << kind & KINDS_INT & w->habits.kinds && one_in(w->cx, 6))
        kind = pick_kind(w, kinds_of_width(kind));
    return type_of_shape(w, kind, binding->sizes[wanted.shape.rows],
                         binding->sizes[wanted.shape.columns]);
}

/* The operand that the chain goes on through. A guard there would cut the chain in two. */
static uint32_t pick_main_operand(struct writer *w, const struct type_rule *rule, uint32_t count)
{
    uint32_t index = pick_below(w->cx, count);
    enum operand_guard guard = rule->operands[index].guard;
    bool is_guarded = guard != GUARD_NONE && (guard < GUARD_TERM || guard > GUARD_DIVISOR);
    return is_guarded && !one_in(w->cx, 4) ? 0 : index;
}

static void decorate(struct writer *w, struct inst *inst, struct demand demand)
{
    if (w->habits.forbids_contraction && inst_has_trait(inst, TRAIT_CONTRACTIBLE) &&
        one_in(w->cx, 2))
        add_decoration(w->module, inst, SpvDecorationNoContraction);
    if (w->habits.relaxes && !demand.is_sure && inst->block &&
        kind_of(type_scalar(inst->type)) == KIND_F32 && !one_in(w->cx, 4))
        add_decoration(w->module, inst, SpvDecorationRelaxedPrecision);
}

static struct inst *write_row(struct writer *w, uint32_t row, struct inst *type, struct args args)
{
    return row < GLSL_OPERATIONS ? write_pure(w, row, type, args)
                                 : write_glsl(w, row - GLSL_OPERATIONS, type, args);
}

static struct inst *write_pair(struct writer *w, uint32_t row, struct inst *type, struct args args,
                               const struct binding *binding)
{
    struct inst *other = binding->second == KIND_COUNT
                             ? type
                             : type_of_shape(w, binding->second, type_lanes(type), 1);
    struct inst *pair_type = intern(w->module, SpvOpTypeStruct, NULL, ARGS(ID(type), ID(other)));
    struct inst *pair = write_row(w, row, pair_type, args);
    return build_extract(&w->b, pair, other == type && one_in(w->cx, 2));
}

/* Out of its domain, an operand spoils one result, and a compiler must still survive it. */
static enum operand_guard pick_guard(struct writer *w, enum operand_guard guard,
                                     struct demand demand)
{
    bool may_drop = !demand.is_sure && !w->offered.count && !guard_protects_behaviour(guard);
    return may_drop && one_in(w->cx, UNGUARDED_ONE_IN) ? GUARD_NONE : guard;
}

/* NULL if none will do. A constant that would need a guard does not. */
static struct inst *take_offered(struct writer *w, struct inst *type, struct demand demand)
{
    for (uint32_t i = 0; i < w->offered.count; i++) {
        struct scoped_value offer = w->offered.at[i];
        if (offer.value->type != type || !demand_is_met(demand, offer.known) ||
            (!offer.value->block &&
             (demand.is_bounded ||
              (type_is_made_of(type, SpvOpTypeInt) &&
               !range_contains(demand.range, offer.known.range, type_width(type))))))
            continue;
        w->offered.at[i] = w->offered.at[--w->offered.count];
        return write_guard(w, offer.value, offer.known, demand);
    }
    return NULL;
}

struct inst *write_operation(struct writer *w, struct inst *type, struct demand demand,
                             uint32_t depth)
{
    struct binding binding;
    if (!bind_result(type, &binding))
        return NULL;
    if (1U << binding.kind & KINDS_FLOAT)
        demand = demand_at_width(demand, binding.kind == KIND_F16 ? 16 : 32);
    const struct operation *operation = pick_operation(w, &binding, demand);
    if (!operation)
        return NULL;
    const struct type_rule *rule = &operation->rule;
    uint32_t seconds = second_kinds(rule, binding.kind);
    binding.second =
        seconds >> binding.kind & 1 && !one_in(w->cx, 4) ? binding.kind : pick_kind(w, seconds);
    enum scalar_kind offered =
        w->offered.count ? kind_of(type_scalar(w->offered.at[0].value->type)) : KIND_COUNT;
    binding.second = (seconds & w->habits.kinds) >> offered & 1 ? offered : binding.second;
    binding.sizes[DIMENSION_FREE] = (uint8_t)(2 + pick_below(w->cx, 3));

    uint32_t count = rule_operand_count(rule);
    uint32_t main = pick_main_operand(w, rule, count);
    uint64_t pivot = one_in(w->cx, 2) ? pick_below(w->cx, 33) : pick_integer(w->cx, 64);
    struct args args = args_new(w->module, count);
    for (uint32_t i = 0; i < count; i++) {
        struct inst *wanted = operand_type(w, rule->operands[i], &binding);
        struct demand own = demand_for_operand(
            demand, type, pick_guard(w, rule->operands[i].guard, demand), wanted, pivot);
        uint32_t own_depth = i == main ? depth - 1 : pick_side_depth(w, depth);
        struct inst *value = take_offered(w, wanted, own);
        args_add(&args, ID(value ? value : write_value(w, wanted, own, own_depth)));
    }
    uint32_t row = (uint32_t)(operation - operation_table);
    if (rule->flags & RULE_PAIRS)
        return write_pair(w, row, type, args, &binding);
    struct inst *result = write_row(w, row, type, args);
    decorate(w, result, demand);
    return result;
}
