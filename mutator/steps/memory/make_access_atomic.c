#include "mutator/steps/memory/atomics.h"
#include "mutator/steps/memory/workgroup.h"
#include "mutator/steps/step.h"

enum {
    NEARBY = 32
};

static bool is_same_place(const struct inst *a, const struct inst *b)
{
    return a == b ||
           (inst_is_access_chain(a) && inst_is_access_chain(b) && a->word_count == b->word_count &&
            !memcmp(a->words, b->words, a->word_count * sizeof *a->words));
}

/* Memory that an invocation stores to is its own until it synchronizes, or else there is a race
 * already. Only such memory may be read by an atomic that writes. */
static bool is_stored_soon(const struct inst *load)
{
    const struct inst *inst = load;
    for (uint32_t i = 0; i < NEARBY && (inst = inst_next_in_block(inst)); i++) {
        if (inst->op == SpvOpStore && is_same_place(operand(inst, 0), operand(load, 0)))
            return true;
        if (!site_is_pure(inst) && !site_is_access(inst))
            return false;
    }
    return false;
}

/* Only in compute shaders: in a helper invocation, an atomic gives an undefined value. */
static bool make_access_atomic(struct step_context *cx, struct inst *site)
{
    struct inst *pointer = operand(site, 0);
    bool is_load = site->op == SpvOpLoad;
    if (site->word_count > (is_load ? 1 : 2) || site->flags & (INST_DECORATED | INST_PINNED) ||
        !pointer_is_ordinary(pointer) || type_is_private_pointer(pointer->type) ||
        !atomic_suits_type(type_pointee(pointer->type)) || !workgroup_entry_point(cx->module) ||
        (is_load && !is_stored_soon(site)))
        return false;

    struct atomic_access access =
        is_load ? atomic_pick_read(cx, pointer)
                : (struct atomic_access){SpvOpAtomicStore,
                                         atomic_write_args(cx->module, pointer, operand(site, 1))};
    inst_rewrite(cx->module, site, access.op, access.args);
    return true;
}

const struct step step_make_access_atomic = {
    .summary = "Makes a store of an integer atomic, or the load that a store is about to replace.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_access,
    .apply = make_access_atomic,
};
