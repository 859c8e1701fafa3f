#include "mutator/steps/lowerings/stand_in.h"

bool stand_in_for(struct module *module, struct inst *site, struct inst *value)
{
    struct builder b = builder_after(site->prev);
    if (!value || value == site || value->type != site->type || !value_is_plain(site) ||
        !value_is_plain(value) || site->flags & INST_PINNED || site->typed_count ||
        !value_is_available(value, &b) || !uses_accept(site, value))
        return false;
    if (original_of(site) != site) /* the set keeps its original, for shrinking to get back to */
        facts_record_equal(module, site, value);
    else if (site->synonyms)
        facts_record_equal(module, value, site);
    inst_replace_uses(site, value);
    remove_with_operands(module, site);
    return true;
}
