#include "mutator/steps/memory/atomics.h"
#include "mutator/steps/memory/workgroup.h"

static bool route_through_atomic(struct step_context *cx, struct inst *site)
{
    struct use *use =
        workgroup_entry_point(cx->module) ? pick_operand(cx, site, atomic_suits_type) : NULL;
    if (!use)
        return false;
    struct builder b = builder_before_use(use);
    struct inst *type = use->value->type;
    struct inst *slot = workgroup_try_slot(cx, &b, type);
    if (!slot)
        return false;

    /* An exchange follows a store, since other steps may pick up the value that it finds. */
    bool exchanges = one_in(cx, 3);
    struct inst *first = exchanges ? pick_value(cx, &b, type) : use->value;
    if (one_in(cx, 2))
        build_store(&b, slot, first);
    else
        build_args(&b, SpvOpAtomicStore, NULL, atomic_write_args(cx->module, slot, first));
    if (exchanges)
        build_args(&b, SpvOpAtomicExchange, type, atomic_write_args(cx->module, slot, use->value));
    struct atomic_access read = atomic_pick_read(cx, slot);
    return route_use(cx, use, build_args(&b, read.op, type, read.args));
}

const struct step step_route_through_atomic = {
    .summary = "Routes an integer through atomics on the invocation's own slot of shared memory.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_has_free_operands,
    .apply = route_through_atomic,
};
