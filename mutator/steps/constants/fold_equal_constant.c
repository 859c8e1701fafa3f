#include "mutator/edit/remove.h"
#include "mutator/steps/step.h"

static bool is_constant_declaration(const struct inst *inst)
{
    return inst->op >= SpvOpConstantTrue && inst->op <= SpvOpSpecConstantOp;
}

static bool fold_equal_constant(struct step_context *cx, struct inst *site)
{
    struct inst *original = original_of(site);
    if (original == site || original->block || site->typed_count ||
        site->flags & (INST_PINNED | INST_DECORATED) || !uses_accept(site, original))
        return false;
    inst_replace_uses(site, original);
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_fold_equal_constant = {
    .summary = "Replaces a constant or specialization constant by the one that it stands for.",
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 5,
    .sites = is_constant_declaration,
    .apply = fold_equal_constant,
};
