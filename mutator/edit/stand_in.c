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

/* A synonym may equal its original only where it stands: after a loop, or in one arm. What it
 * passes on from elsewhere also has other trips and paths. In dead code, steps may have changed it.
 */
static bool can_inherit_facts(struct inst *old, const struct inst *value)
{
    return original_of(old) == old || value->synonyms == old->synonyms ||
           (value->block == old->block && !old->block->dead);
}

void value_give_way(struct module *module, struct inst *old, struct inst *value)
{
    if (can_inherit_facts(old, value))
        value_hand_over(module, old, value);
    else
        inst_replace_uses(old, value);
}

static bool can_stand_in(const struct inst *site, const struct inst *value)
{
    /* Before a phi, only what dominates its whole block is available. */
    struct builder b = builder_after(site->op == SpvOpPhi ? site->block->label : site->prev);
    return value && value != site && value->type == site->type && value_is_plain(value) &&
           value_is_available(value, &b) && uses_accept(site, value);
}

bool stand_in_for(struct module *module, struct inst *site, struct inst *value)
{
    if (!value_is_plain(site) || site->flags & INST_PINNED || site->typed_count ||
        !can_stand_in(site, value))
        return false;

    /* Without the fact, shrinking could never get from `value` to the original. */
    if (!can_inherit_facts(site, value) && can_stand_in(site, original_of(site)))
        value = original_of(site);
    value_give_way(module, site, value);
    remove_with_operands(module, site);
    return true;
}
