#include "mutator/steps/donation/donation.h"
#include "mutator/steps/donation/guards.h"
#include "mutator/steps/writing/expressions.h"
#include "mutator/steps/writing/results.h"

enum {
    MOST_DEPTH = 6,
    MOST_SIZE = 24, /* of a type */
    MOST_WORDS = 8, /* of an instruction */
    TRIES = 24,
};

struct splice {
    struct writer *w;
    struct cloner copies;
};

static bool has_small_counterpart(const struct splice *s, const struct inst *value)
{
    uint32_t size = type_pointee(value->type) || value->op == SpvOpFunction
                        ? 0
                        : imported_size(s->w->cx, value->type);
    return size && size <= MOST_SIZE;
}

/* The counterpart of an array may be shorter, and a dynamic index would need a guard. */
static bool is_spliceable(const struct splice *s, const struct inst *inst)
{
    if (!inst->block || inst->word_count > MOST_WORDS || !has_small_counterpart(s, inst) ||
        !is_donatable(&(struct donation){s->w->cx}, inst) || inst->op == SpvOpLoad ||
        inst->op == SpvOpCopyLogical || inst->op == SpvOpVectorExtractDynamic ||
        inst->op == SpvOpVectorInsertDynamic ||
        (inst->op == SpvOpCompositeConstruct && inst->type->op == SpvOpTypeArray))
        return false;
    foreach_operand (use, inst)
        if (use_index(use) >= first_rule_operand(inst) && !has_small_counterpart(s, use->value))
            return false;
    return true;
}

static struct inst *splice_value(struct splice *s, struct inst *value, uint32_t depth);

/* An operand that has a guard is written anew, unless it is a constant that meets it. */
static struct inst *splice_operand(struct splice *s, const struct use *use, struct inst *result,
                                   uint64_t pivot, uint32_t depth)
{
    uint32_t index = use_index(use) - first_rule_operand(use->user);
    enum operand_guard guard = index < MOST_RULE_OPERANDS
                                   ? operation_of(use->user)->rule.operands[index].guard
                                   : GUARD_NONE;
    struct inst *type = import_type(&s->copies, use->value->type);
    bool is_guarded = guard_keeps_integer_defined(guard) || guard_protects_behaviour(guard);
    if (!is_guarded || !type_is_scalar(type_scalar(type)) || !type_is_made_of(result, SpvOpTypeInt))
        return splice_value(s, use->value, depth);
    struct demand demand = demand_for_operand(any_value(false), result, guard, type, pivot);
    struct range_of_integers constant = {0};
    if (constant_integer(use->value, &constant.first) && !demand.is_bounded &&
        range_contains(demand.range, constant, type_width(type)))
        return constant_splat(s->w->module, type, constant.first);
    return write_value(s->w, type, demand, use->value->block ? DEPTH_OPAQUE : DEPTH_LEAF);
}

static struct inst *splice_instruction(struct splice *s, const struct inst *inst, uint32_t depth)
{
    struct writer *w = s->w;
    struct inst *type = import_type(&s->copies, inst->type);
    struct args args = args_of(w->module, inst, 0);
    uint64_t pivot = pick_below(w->cx, 32);
    foreach_operand (use, inst)
        args.at[use_index(use)] = ID(use_index(use) < first_rule_operand(inst)
                                         ? import_set(w->module, GLSL_SET_NAME)
                                         : splice_operand(s, use, type, pivot, depth));
    struct inst *copy = build_args(&w->b, inst->op, type, args);
    guard_indices(w->cx, copy, false);
    return copy;
}

static struct inst *splice_value(struct splice *s, struct inst *value, uint32_t depth)
{
    struct writer *w = s->w;
    if (!value->block && (writer_has_room(w) || type_is_scalar(value->type)))
        return import_constant(w->cx, &s->copies, value);
    if (value->copy)
        return value->copy;
    struct inst *copy =
        depth < MOST_DEPTH && writer_has_room(w) && is_spliceable(s, value)
            ? splice_instruction(s, value, depth + 1)
            : write_value(w, import_type(&s->copies, value->type), any_value(false), DEPTH_OPAQUE);
    /* In an invalid donor, a value may be its own operand. */
    if (!value->copy && value->block)
        clone_as(&s->copies, value, copy);
    return copy;
}

/* The end of a chain, or at least its middle. */
static struct inst *pick_root(const struct splice *s, const struct module *donor)
{
    for (uint32_t tries = 0; tries < TRIES && donor->body.count; tries++) {
        struct inst *inst = donor->body.at[pick_below(s->w->cx, donor->body.count)];
        if (inst_is_removed(inst) || !is_spliceable(s, inst))
            continue;
        foreach_operand (use, inst)
            if (is_spliceable(s, use->value))
                return inst;
    }
    return NULL;
}

static bool splice_computation(struct writer *w)
{
    struct splice s = {w, {w->module}};
    const struct module *donor = step_donor(w->cx);
    struct inst *root = donor && module_is_shader(donor) ? pick_root(&s, donor) : NULL;
    if (!root || !writer_may_grow(w, 1, (struct growth){.words = 100}))
        return false;
    struct inst *value = splice_value(&s, root, 0);
    clone_finish(&s.copies);
    observe(w, writer_remember(w, value, any_value(false)));
    return true;
}

const struct step step_splice_computation = {
    .summary = "Copies an expression from the donor, and computes it on values of the module.",
    .weight = 8,
    STATEMENT(splice_computation),
};
