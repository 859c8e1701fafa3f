#include "mutator/ir/accesses.h"
#include "mutator/steps/step.h"

static bool copy_memory(struct step_context *cx, struct inst *site)
{
    /* A load that is a synonym stays, so that it can be folded away. */
    struct inst *load = site->prev;
    if (load != operand(site, 1) || load->op != SpvOpLoad || load->uses->next ||
        load->word_count > 1 || site->word_count > 2 || !value_is_plain(load) ||
        load->flags & (INST_DECORATED | INST_PINNED) || load->synonyms)
        return false;
    struct inst *target = operand(site, 0);
    struct inst *source = operand(load, 0);
    if (!pointer_is_ordinary(target) || !pointer_is_ordinary(source))
        return false;

    inst_rewrite(cx->module, site, SpvOpCopyMemory, ARGS(ID(target), ID(source)));
    inst_remove(cx->module, load);
    return true;
}

const struct step step_copy_memory = {
    .summary = "Turns a load and the store of its value into OpCopyMemory.",
    .covers = "replace_load_store_with_copy_memory",
    .effect = EFFECT_KEEPS_SIZE,
    .weight = 4,
    .sites = site_is_store,
    .apply = copy_memory,
};
