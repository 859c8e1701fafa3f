#include "mutator/edit/remove.h"
#include "mutator/steps/step.h"

static bool is_declaration(const struct inst *inst)
{
    return inst->section == SECTION_DECLARATIONS;
}

static bool is_only_in_interfaces(const struct inst *variable)
{
    foreach_use (use, variable)
        if (use->user->op != SpvOpEntryPoint || use_index(use) == 1)
            return false;
    return !variable->typed_count && !(variable->flags & INST_PINNED);
}

static bool remove_unused_declaration(struct step_context *cx, struct inst *site)
{
    if (site->op == SpvOpVariable && inst_has_no_effect(site) && is_only_in_interfaces(site)) {
        while (site->uses)
            inst_remove_operands(cx->module, site->uses->user, use_index(site->uses), 1);
    } else if (!inst_is_needless(site)) {
        return false;
    }
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_remove_unused_declaration = {
    .summary = "Removes a type, constant or private variable that nothing uses.",
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 6,
    .sites = is_declaration,
    .apply = remove_unused_declaration,
};
