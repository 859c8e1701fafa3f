#include "mutator/edit/remove.h"
#include "mutator/steps/step.h"

enum {
    MOST_OPERANDS = 32
};

static bool join_access_chains(struct step_context *cx, struct inst *site)
{
    struct inst *first = operand(site, 0);
    if (!inst_is_access_chain(first) || !first->block || first == site || first->uses->next ||
        first->typed_count || (first->flags | site->flags) & (INST_DECORATED | INST_PINNED) ||
        first->word_count + site->word_count > MOST_OPERANDS)
        return false;

    struct args args = args_of(cx->module, first, site->word_count);
    for (uint32_t i = 1; i < site->word_count; i++)
        args_add(&args, ID(operand(site, i)));
    inst_rewrite(cx->module, site, first->op == site->op ? site->op : SpvOpAccessChain, args);
    remove_with_operands(cx->module, first);
    return true;
}

const struct step step_join_access_chains = {
    .summary = "Joins an access chain with the one that only it continues.",
    .effect = EFFECT_SHRINKS,
    .weight = 3,
    .sites = site_is_access_chain,
    .apply = join_access_chains,
};
