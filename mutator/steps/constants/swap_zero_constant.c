#include "mutator/steps/constants/expressions.h"

/* Of a literal constant's scalars: whether all are zero, or else whether any is. */
static bool has_zeros(const struct inst *constant, bool all)
{
    if (constant->op != SpvOpConstantComposite)
        return literal_bits(constant) == 0;
    foreach_operand (use, constant)
        if (has_zeros(use->value, all) != all)
            return !all;
    return all;
}

/* The same value, with one zero part written the other way. */
static struct inst *respell(struct step_context *cx, struct inst *constant)
{
    struct inst *type = constant->type;
    bool is_null = constant->op == SpvOpConstantNull;
    if (is_null && type_is_scalar(type_scalar(type)) && (type_is_scalar(type) || one_in(cx, 2)))
        return constant_splat(cx->module, type, 0);
    if (!is_null && has_zeros(constant, true) && (type_is_scalar(type) || one_in(cx, 2)))
        return constant_null(cx->module, type);

    struct args members = literal_members(cx->module, constant);
    uint32_t index = pick_below(cx, members.count);
    while (!has_zeros(members.at[index].value, false))
        index = (index + 1) % members.count;
    if (!is_null || one_in(cx, 2))
        members.at[index] = ID(respell(cx, members.at[index].value));
    return intern(cx->module, SpvOpConstantComposite, type, members);
}

static bool swap_zero_constant(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_literal_operand(cx, site);
    if (!use || !has_zeros(use->value, false) ||
        !may_grow(cx, use_block(use),
                  disguise_growth((struct disguise){0}, use->value->type->plain_size)))
        return false;
    return route_to_equal_constant(cx, use, respell(cx, use->value));
}

const struct step step_swap_zero_constant = {
    .summary = "Switches a constant, or a part of one, between OpConstantNull and explicit zeros.",
    .covers = "record_synonymous_constants",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_has_free_operands,
    .apply = swap_zero_constant,
};
