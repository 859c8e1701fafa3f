#include "mutator/steps/shapes/unused.h"

static bool list_unused_variable(struct step_context *cx, struct inst *site)
{
    struct inst *entry = cx->module->section_last[SECTION_ENTRY_POINTS];
    if (cx->module->version < SPIRV_VERSION(1, 4) || !entry || site->uses ||
        !interface_always_takes(site) || !interface_may_grow(cx, entry))
        return false;
    interface_append(cx->module, entry, site);
    return true;
}

const struct step step_list_unused_variable = {
    .summary = "Lists a buffer or private variable that nothing uses in an interface.",
    .effect = EFFECT_GROWS,
    .scope = SCOPE_GLOBAL,
    .weight = 1,
    .sites = site_is_variable,
    .apply = list_unused_variable,
};
