#include "mutator/steps/constants/expressions.h"

/* A declaration is evaluated even if the code never ran. */
static bool has_spec_form(const struct inst *inst)
{
    return op_has_total_spec_form(inst->op);
}

static bool hoist_to_spec_op(struct step_context *cx, struct inst *site)
{
    enum {
        MOST_OPERANDS = 16,
        MOST_USES = 32
    };
    if (site->word_count > MOST_OPERANDS || !can_recompute(site) || value_is_stood_for(site) ||
        (site->op == SpvOpCompositeConstruct && site->word_count != type_member_count(site->type)))
        return false;
    foreach_operand (use, site)
        if (use->value->block || use->value->op < SpvOpConstantTrue ||
            use->value->op > SpvOpSpecConstantOp)
            return false;
    uint32_t uses = 0;
    foreach_use (use, site)
        if (++uses > MOST_USES || !use_accepts_any_value(use))
            return false;
    /* Shrinking gets back from a declaration only to another declaration. */
    struct inst *original = original_of(site);
    if (original != site && original->block)
        return false;

    struct inst *spec =
        declare_spec_op(cx->module, site->op, site->type, args_of(cx->module, site, 0));
    if (original != site)
        facts_record_equal(cx->module, original, spec);
    inst_replace_uses(site, spec);
    inst_remove(cx->module, site);
    return true;
}

const struct step step_hoist_to_spec_op = {
    .summary = "Turns an operation on constants into a specialization constant.",
    .covers = "add_spec_constant_op",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = has_spec_form,
    .apply = hoist_to_spec_op,
};
