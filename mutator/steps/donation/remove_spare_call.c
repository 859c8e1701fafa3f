#include "mutator/edit/remove.h"
#include "mutator/steps/donation/call_tree.h"

/* Whether nothing can read what the callee stores through its arguments. */
static bool has_variables_to_itself(const struct inst *call)
{
    foreach_operand (use, call) {
        const struct inst *argument = use->value;
        if (use_index(use) && !type_is_plain(argument->type) &&
            (argument->op != SpvOpVariable || !argument->block || argument->uses->next ||
             argument->flags & INST_PINNED))
            return false;
    }
    return true;
}

static bool remove_spare_call(struct step_context *cx, struct inst *site)
{
    struct call_tree tree;
    struct function *callee = callee_with_body(site);
    if (!callee || !inst_is_unused(site) || value_is_stood_for(site))
        return false;
    if (!site->block->dead &&
        (!has_variables_to_itself(site) || !call_tree_survey(&tree, callee) || tree.reaches_out))
        return false;
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_remove_spare_call = {
    .summary = "Removes a call whose result is unused, and that has no effect or never runs.",
    .effect = EFFECT_SHRINKS,
    .weight = 4,
    .sites = site_is_call,
    .apply = remove_spare_call,
};
