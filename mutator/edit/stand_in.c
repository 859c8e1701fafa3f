#include "mutator/edit/stand_in.h"

#include "mutator/analysis/available.h"
#include "mutator/analysis/facts.h"
#include "mutator/edit/remove.h"

void value_hand_over(struct module *module, struct inst *old, struct inst *value)
{
    if (original_of(old) != old) /* the set keeps its original, for shrinking to get back to */
        facts_record_equal(module, old, value);
    else if (old->synonyms)
        facts_record_equal(module, value, old);
    inst_replace_uses(old, value);
}

bool stand_in_for(struct module *module, struct inst *site, struct inst *value)
{
    /* Before a phi, only what dominates its whole block is available. */
    struct builder b = builder_after(site->op == SpvOpPhi ? site->block->label : site->prev);
    if (!value || value == site || value->type != site->type || !value_is_plain(site) ||
        !value_is_plain(value) || site->flags & INST_PINNED || site->typed_count ||
        !value_is_available(value, &b) || !uses_accept(site, value))
        return false;

    /* Steps change dead code freely, so what it passes on says nothing about an original. */
    if (site->block->dead && original_of(site) != site)
        inst_replace_uses(site, value);
    else
        value_hand_over(module, site, value);
    remove_with_operands(module, site);
    return true;
}
