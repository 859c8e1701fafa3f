/* Clears away what carried a value into or out of a function, once that has been absorbed. */
#include "mutator/edit/calls.h"
#include "mutator/edit/remove.h"
#include "mutator/steps/step.h"

static struct inst *packed_member(const struct inst *extract)
{
    const struct inst *packed = operand(extract, 0);
    bool is_direct = extract->word_count == 2 && packed->op == SpvOpCompositeConstruct &&
                     packed->type->op == SpvOpTypeStruct && extract->words[1] < packed->word_count;
    return is_direct ? operand(packed, extract->words[1]) : NULL;
}

/* For a variable that has only this load, and one store that always comes before it. */
static struct inst *stored_value(struct inst *load)
{
    const struct inst *variable = operand(load, 0);
    if (variable->op != SpvOpVariable || !type_is_private_pointer(variable->type) ||
        variable->flags & (INST_PINNED | INST_DECORATED))
        return NULL;
    const struct inst *store = NULL;
    foreach_use (use, variable) {
        if (use->user == load || use->user->op == SpvOpEntryPoint)
            continue;
        if (store || use->user->op != SpvOpStore || use_index(use) != 0)
            return NULL;
        store = use->user;
    }
    struct builder b = builder_before(load);
    if (!store || !store->block || !value_is_available(store, &b))
        return NULL;
    /* A store that never runs may be of any value, which must not inherit the load's facts. */
    return load->synonyms && (store->block->dead || load->block->dead) ? NULL : operand(store, 1);
}

static bool is_load_or_extract(const struct inst *inst)
{
    return inst->op == SpvOpLoad || inst->op == SpvOpCompositeExtract;
}

static bool forward_passed_value(struct step_context *cx, struct inst *site)
{
    struct inst *value = site->op == SpvOpLoad ? stored_value(site) : packed_member(site);
    struct builder b = builder_before(site);
    if (!value || value->type != site->type || !value_is_plain(value) || !value_is_plain(site) ||
        site->flags & INST_PINNED || site->typed_count || !value_is_available(value, &b) ||
        !uses_accept(site, value))
        return false;

    value_hand_over(cx->module, site, value);
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_forward_passed_value = {
    .summary =
        "Takes a value from where it was put in a struct, or in a variable that is used once.",
    .effect = EFFECT_SHRINKS,
    .weight = 5,
    .sites = is_load_or_extract,
    .apply = forward_passed_value,
};
