#include "mutator/edit/remove.h"
#include "mutator/steps/memory/variable_pointers.h"

static bool may_compute_pointer(const struct inst *inst)
{
    return inst->op == SpvOpSelect || inst->op == SpvOpPhi || inst->op == SpvOpPtrAccessChain;
}

/* The one pointer that a select or phi ever gives, or NULL. */
static struct inst *only_choice(const struct inst *inst)
{
    bool truth;
    if (inst->op == SpvOpSelect)
        return known_condition(operand(inst, 0), &truth) ? operand(inst, truth ? 1 : 2) : NULL;
    struct inst *only = NULL;
    for (uint32_t i = 0; i < inst->word_count; i += 2) {
        if (operand(inst, i + 1)->block->dead || operand(inst, i) == only)
            continue;
        if (only)
            return NULL;
        only = operand(inst, i);
    }
    return only;
}

static bool fold_choice(struct module *module, struct inst *site)
{
    struct inst *pointer = only_choice(site);
    struct builder b = builder_after(site->op == SpvOpPhi ? site->block->label : site->prev);
    if (!pointer || pointer->type != site->type || !variable_pointer_base(pointer) ||
        !value_is_available(pointer, &b))
        return false;
    inst_replace_uses(site, pointer);
    remove_with_operands(module, site);
    return true;
}

/* &a[0] + i becomes &a[i]. */
static bool fold_offset(struct module *module, struct inst *site)
{
    struct inst *first = operand(site, 0);
    const struct inst *array = variable_pointer_base(first) ? variable_pointer_array(first) : NULL;
    uint64_t start;
    uint64_t offset = 0;
    constant_integer(operand(site, 1), &offset);
    if (!array || site->word_count != 2 || first->uses->next || !inst_has_no_effect(first) ||
        first->typed_count || !constant_integer(operand(first, first->word_count - 1U), &start) ||
        start != 0 || offset >= (type_member_count(array) ? type_member_count(array) : INT32_MAX) ||
        decoration_literal_of(first->type, SpvDecorationArrayStride) !=
            decoration_literal_of(array, SpvDecorationArrayStride))
        return false;

    struct args args = args_of(module, first, 0);
    args.at[args.count - 1] = ID(operand(site, 1));
    inst_rewrite(module, site, SpvOpAccessChain, args);
    remove_with_operands(module, first);
    return true;
}

static bool fold_pointer(struct step_context *cx, struct inst *site)
{
    if (!type_pointee(site->type) || site->typed_count ||
        site->flags & (INST_DECORATED | INST_PINNED))
        return false;
    return site->op == SpvOpPtrAccessChain ? fold_offset(cx->module, site)
                                           : fold_choice(cx->module, site);
}

const struct step step_fold_pointer = {
    .summary = "Replaces a variable pointer by the access chain that it always equals.",
    .effect = EFFECT_SHRINKS,
    .weight = 2,
    .sites = may_compute_pointer,
    .apply = fold_pointer,
};
