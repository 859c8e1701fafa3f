#include "mutator/steps/step.h"

#include "mutator/ir/marker.h"

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

void grant(struct step_context *cx, struct growth growth)
{
    cx->granted.words = larger(cx->granted.words, growth.words);
    cx->granted.ids = larger(cx->granted.ids, growth.ids);
    cx->granted.blocks = larger(cx->granted.blocks, growth.blocks);
}

bool may_grow_repeated(struct step_context *cx, const struct block *site, double repeats,
                       struct growth growth)
{
    /* Code that never runs is not worth a step. */
    double runs = block_runs(site) * repeats;
    bool is_free = !growth.words && !growth.ids && !growth.blocks; /* the scheduler has asked */
    if (!(runs > 0) || (!is_free && !budget_has_room(cx->budget, cx->module, growth)) ||
        !budget_has_room_at(cx->budget, site, runs, growth))
        return false;
    grant(cx, growth);
    cx->runs = runs > cx->runs ? runs : cx->runs;
    return true;
}

bool may_grow(struct step_context *cx, const struct block *site, struct growth growth)
{
    return may_grow_repeated(cx, site, 1, growth);
}

bool route_use(struct step_context *cx, struct use *use, struct inst *synonym)
{
    facts_record_equal(cx->module, use->value, synonym);
    use_replace(use, synonym);
    return true;
}

bool can_recompute(const struct inst *inst)
{
    if (!inst->uses || !value_is_plain(inst) || inst->flags & (INST_DECORATED | INST_PINNED))
        return false;
    foreach_operand (use, inst)
        if (!value_is_plain(use->value) || use->value == inst)
            return false;
    return true;
}

bool route_all_uses(struct step_context *cx, struct inst *inst, struct inst *synonym)
{
    facts_record_equal(cx->module, inst, synonym);
    foreach_use (use, inst) {
        bool makes_synonym = use->user->block == inst->block && inst_precedes(inst, use->user) &&
                             !inst_precedes(synonym, use->user);
        if (!makes_synonym)
            use_replace(use, synonym);
    }
    return true;
}

struct module *step_donor(struct step_context *cx)
{
    struct donor *donor = cx->donor;
    struct binary binary;
    struct id_table ids;
    struct problem problem;
    if (!donor->is_parsed &&
        binary_read(cx->module->arena, donor->data, donor->size, &binary, &problem))
        donor->module =
            module_parse(cx->module->arena, cx->module->scratch, binary, &ids, &problem);
    if (!donor->is_parsed && donor->module && marker_in_module(donor->module, BROKEN_MARKER))
        donor->module = NULL;
    donor->is_parsed = true;
    return donor->module;
}
