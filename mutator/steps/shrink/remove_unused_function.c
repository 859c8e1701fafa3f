#include "mutator/edit/remove.h"
#include "mutator/steps/step.h"

/* Whether anything outside the function may refer to something in it. */
static bool is_referred_to(const struct inst *definition)
{
    const struct function *function = definition->block->function;
    for (const struct inst *inst = definition; inst != function->end; inst = inst->next) {
        if (inst->flags & INST_PINNED || inst->typed_count)
            return true;
        foreach_use (use, inst)
            if (!use->user->block || use->user->block->function != function)
                return true;
    }
    return false;
}

static bool remove_unused_function(struct step_context *cx, struct inst *site)
{
    struct function *function = site->block->function;
    if (site->uses || function->opaque || function_is_external(function) || is_referred_to(site))
        return false;
    remove_function(function);
    return true;
}

const struct step step_remove_unused_function = {
    .summary = "Removes a function that nothing calls or exports.",
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 4,
    .sites = site_is_function,
    .apply = remove_unused_function,
};
