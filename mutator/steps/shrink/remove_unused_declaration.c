#include "mutator/edit/remove.h"
#include "mutator/steps/constants/opaque_words.h"

static bool is_declaration(const struct inst *inst)
{
    return inst->section == SECTION_DECLARATIONS;
}

/* Its decorations only lay it out. */
static bool is_unused_aggregate(const struct inst *type)
{
    return (type->op == SpvOpTypeStruct || type->op == SpvOpTypeArray) && !inst_is_removed(type) &&
           inst_is_unused(type);
}

static bool remove_unused_declaration(struct step_context *cx, struct inst *site)
{
    if (site->op == SpvOpVariable && is_only_in_interfaces(site) &&
        (inst_has_no_effect(site) || is_known_buffer(cx->module, site))) {
        interfaces_remove(cx->module, site);
    } else if (!inst_is_needless(site) && !is_unused_aggregate(site)) {
        return false;
    }
    /* The known buffer's block and array are decorated, so they do not go by themselves. */
    while (site) {
        struct inst *inner =
            site->op == SpvOpVariable ? type_pointee(site->type) : type_member(site, 0);
        remove_with_operands(cx->module, site);
        site = inner && is_unused_aggregate(inner) ? inner : NULL;
    }
    return true;
}

const struct step step_remove_unused_declaration = {
    .summary = "Removes a type, constant, private variable or known buffer that nothing uses.",
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 6,
    .sites = is_declaration,
    .apply = remove_unused_declaration,
};
