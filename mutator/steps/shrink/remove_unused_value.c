#include "mutator/edit/remove.h"
#include "mutator/steps/step.h"

static bool remove_unused_value(struct step_context *cx, struct inst *site)
{
    if (!inst_is_needless(site))
        return false;
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_remove_unused_value = {
    .summary = "Removes a value that nothing uses, and then what only it used.",
    .effect = EFFECT_SHRINKS,
    .weight = 10,
    .apply = remove_unused_value,
};
