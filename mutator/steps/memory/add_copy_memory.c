#include "mutator/ir/accesses.h"
#include "mutator/steps/step.h"

static bool is_load(const struct inst *inst)
{
    return inst->op == SpvOpLoad;
}

/* What has just been loaded is in bounds, and no other invocation is writing it. */
static bool add_copy_memory(struct step_context *cx, struct inst *site)
{
    struct inst *source = operand(site, 0);
    if (site->word_count > 1 || !site->uses || !value_is_plain(site) ||
        !pointer_is_ordinary(source) || type_pointee(source->type) != site->type)
        return false;

    struct builder b = builder_after(site);
    struct inst *variable = pick_new_variable(cx, &b, site->type);
    build(&b, SpvOpCopyMemory, NULL, ID(variable), ID(source));
    /* Other memory may be volatile or of relaxed precision, so that two reads differ. */
    if (pointer_own_variable(source) && !(site->flags & (INST_DECORATED | INST_PINNED)))
        route_all_uses(cx, site, build_load(&b, variable));
    return true;
}

const struct step step_add_copy_memory = {
    .summary =
        "Copies what a load reads to a new variable, and reads it there if that is the same.",
    .covers = "add_copy_memory",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = is_load,
    .apply = add_copy_memory,
};
