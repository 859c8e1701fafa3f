#include "mutator/steps/step.h"

static bool overwrite_and_restore(struct step_context *cx, struct inst *site)
{
    struct inst *pointer = operand(site, 0);
    struct inst *type = type_pointee(pointer->type);
    /* Only a store shows that writing through an access chain stays in bounds. */
    bool is_store = site->op == SpvOpStore;
    if (!pointer_own_variable(pointer) || (!is_store && pointer->op != SpvOpVariable) || !type ||
        !type_is_plain(type))
        return false;

    struct builder b = is_store ? builder_after(site) : builder_before(site);
    struct inst *other = pick_value(cx, &b, type);
    struct inst *saved = build_load(&b, pointer);
    build_store(&b, pointer, other);
    build_store(&b, pointer, saved);
    return true;
}

const struct step step_overwrite_and_restore = {
    .summary = "Saves what a local or private pointer holds, overwrites it, and puts it back.",
    .covers = "mutate_pointer",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_is_access,
    .apply = overwrite_and_restore,
};
