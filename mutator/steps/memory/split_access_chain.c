#include "mutator/ir/accesses.h"
#include "mutator/steps/step.h"

enum {
    MOST_OPERANDS = 16
};

static bool split_access_chain(struct step_context *cx, struct inst *site)
{
    if (site->word_count < 3 || site->word_count > MOST_OPERANDS ||
        site->flags & (INST_DECORATED | INST_PINNED))
        return false;
    const struct inst *base = operand(site, 0);
    if (!pointer_is_ordinary(base) && !type_points_into(base->type, SpvStorageClassPushConstant) &&
        !type_points_into(base->type, SpvStorageClassInput))
        return false;
    foreach_operand (use, site)
        if (use->value->flags & INST_NON_UNIFORM)
            return false;
    uint32_t taken = 1 + pick_below(cx, site->word_count - 2U);
    struct inst *middle = chain_type_after(site, taken);
    if (!middle)
        return false;

    struct builder b = builder_before(site);
    struct inst *type = type_pointer(cx->module, base->type->words[0], middle);
    struct args args = args_of(cx->module, site, 0);
    args.at[taken] = ID(build_args(&b, site->op, type, (struct args){args.at, taken + 1}));
    inst_rewrite(cx->module, site, site->op, (struct args){args.at + taken, args.count - taken});
    return true;
}

const struct step step_split_access_chain = {
    .summary = "Splits an access chain into two, one after the other.",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_is_access_chain,
    .apply = split_access_chain,
};
