/* Clears away what carried a value into or out of a function, once that has been absorbed. */
#include "mutator/edit/calls.h"
#include "mutator/edit/remove.h"
#include "mutator/edit/stand_in.h"
#include "mutator/steps/step.h"

static struct inst *packed_member(const struct inst *extract)
{
    const struct inst *packed = operand(extract, 0);
    bool is_direct = extract->word_count == 2 && packed->op == SpvOpCompositeConstruct &&
                     packed->type->op == SpvOpTypeStruct && extract->words[1] < packed->word_count;
    return is_direct ? operand(packed, extract->words[1]) : NULL;
}

static struct inst *stored_value(const struct inst *load)
{
    const struct inst *store =
        operand(load, 0)->flags & INST_DECORATED ? NULL : only_store_for(load);
    /* A store that never runs may be of any value, which must not inherit the load's facts. */
    return !store || (load->synonyms && (store->block->dead || load->block->dead))
               ? NULL
               : operand(store, 1);
}

static bool is_load_or_extract(const struct inst *inst)
{
    return inst->op == SpvOpLoad || inst->op == SpvOpCompositeExtract;
}

static bool forward_passed_value(struct step_context *cx, struct inst *site)
{
    return stand_in_for(cx->module, site,
                        site->op == SpvOpLoad ? stored_value(site) : packed_member(site));
}

const struct step step_forward_passed_value = {
    .summary =
        "Takes a value from where it was put in a struct, or in a variable that is used once.",
    .effect = EFFECT_SHRINKS,
    .weight = 5,
    .sites = is_load_or_extract,
    .apply = forward_passed_value,
};
