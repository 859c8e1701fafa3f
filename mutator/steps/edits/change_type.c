#include "mutator/steps/edits/change.h"

static struct inst *write_as(struct writer *w, struct inst *value, struct inst *type)
{
    if (value->type == type)
        return value;
    SpvOp op = type_is_made_of(type, SpvOpTypeFloat)         ? SpvOpFConvert
               : type_width(type) == type_width(value->type) ? SpvOpBitcast
               : type_scalar(type)->words[1]                 ? SpvOpSConvert
                                                             : SpvOpUConvert;
    return write_pure(w, op, type, ARGS(ID(value)));
}

/* The kinds that all its operands could have instead, with no guard to keep; 0 if there are none.
 */
static uint32_t other_kinds(const struct inst *site)
{
    const struct type_rule *rule = &operation_of(site)->rule;
    uint32_t first = first_rule_operand(site);
    bool compares = rule->result_kinds == KINDS_BOOL;
    if (!rule->weight || site->word_count != first + rule_operand_count(rule) ||
        (rule->second_kinds && !compares))
        return 0;
    struct inst *type = operand(site, first)->type;
    uint32_t own = 1U << kind_of(type_scalar(type));
    uint32_t class = own & KINDS_INT ? KINDS_INT : own & KINDS_FLOAT ? KINDS_FLOAT : 0;
    for (uint32_t i = first; i < site->word_count; i++)
        if (operand(site, i)->type != type || !value_is_plain(operand(site, i)) ||
            guard_keeps_integer_defined(use_guard(&site->operands[i])))
            return 0;
    if (!compares && site->type != type)
        return 0;
    return (compares ? rule->second_kinds : rule->result_kinds) & class & ~own;
}

static bool change_type(struct step_context *cx, struct inst *site)
{
    uint32_t kinds = other_kinds(site);
    struct change change;
    if (!kinds || !change_open_result(&change, cx, site))
        return false;
    struct writer *w = &change.w;
    enum scalar_kind kind = pick_kind(w, kinds);
    uint32_t first = first_rule_operand(site);
    if (kind == KIND_COUNT || (change.demand.is_sure && 1U << kind & KINDS_FLOAT))
        return false;

    struct inst *old_type = operand(site, first)->type;
    struct inst *type = type_of_shape(w, kind, type_lanes(old_type), 1);
    struct args args = args_of(cx->module, site, 0);
    for (uint32_t i = first; i < args.count; i++)
        args.at[i] = ID(write_as(w, args.at[i].value, type));
    struct inst *value =
        build_args(&w->b, site->op, site->type == old_type ? type : site->type, args);
    return change_finish(&change, write_as(w, value, site->type), change.demand);
}

const struct step step_change_type = {
    .summary = "Redoes an operation at another width or signedness, and converts the result back.",
    .level = LEVEL_VALID,
    .effect = EFFECT_GROWS,
    .weight = 8,
    .sites = inst_works_by_lane,
    .apply = change_type,
};
