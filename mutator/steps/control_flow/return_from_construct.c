#include "mutator/analysis/uniformity.h"
#include "mutator/edit/blocks.h"
#include "mutator/steps/control_flow/selection.h"
#include "mutator/steps/step.h"
#include "mutator/steps/stretch.h"

enum {
    MOST_INSTRUCTIONS = 64
};

/* A phi's source takes its place in the copy, where a constant could be an index out of range.
 * A phi's synonyms may hold for only one of its sources. */
static bool can_copy_tail(struct step_context *cx, const struct block *tail,
                          const struct block *source)
{
    struct growth growth = {0};
    for (struct inst *inst = tail->label->next; inst; inst = inst_next_in_block(inst)) {
        const struct inst *entry = inst->op == SpvOpPhi ? phi_value_from(inst, source) : inst;
        if (!entry || (entry != inst && entry->block == tail) || !uses_accept(inst, entry) ||
            (entry != inst && (inst->flags & INST_NON_UNIFORM || inst->synonyms)) ||
            !inst_may_be_repeated(inst, &growth))
            return false;
        foreach_use (use, inst)
            if (use->user->block != tail)
                return false;
    }
    return !block_is_convergent(tail) && may_grow(cx, source, growth);
}

static bool is_merge_block(const struct block *block)
{
    foreach_use (use, block->label)
        if (use->user->op == SpvOpSelectionMerge || use->user->op == SpvOpLoopMerge)
            return use_index(use) == 0;
    return false;
}

static bool return_from_construct(struct step_context *cx, struct inst *site)
{
    struct block *source = site->block;
    struct block *tail = operand(site, 0)->block;
    if (!block_leads_nowhere(tail) || tail->last->op == SpvOpUnreachable ||
        tail->size > MOST_INSTRUCTIONS || block_merge(source) || source->function->opaque ||
        block_is_crowded(tail) || !is_merge_block(tail) || nest_of(source)->under_continue ||
        !may_grow_for_good(cx))
        return false;
    bool is_last = block_predecessors(tail).count == 1;
    if ((!is_last && !block_follows_other_source(tail, source)) || !can_copy_tail(cx, tail, source))
        return false;

    struct cloner cloner = {.module = cx->module};
    struct builder b = builder_after(site);
    for (struct inst *inst = tail->label->next; inst; inst = inst_next_in_block(inst)) {
        if (inst->op == SpvOpPhi)
            clone_as(&cloner, inst, phi_value_from(inst, source));
        else
            clone_inst(&cloner, &b, inst);
    }
    repeat_synonyms(&cloner);
    clone_finish(&cloner);
    inst_remove(cx->module, site);
    phis_forget_source(tail, source);
    if (is_last) {
        inst_rewrite(cx->module, tail->last, SpvOpUnreachable, NO_ARGS);
        while (tail->last->prev != tail->label)
            inst_remove(cx->module, tail->last->prev);
    }
    function_flow_edited(source->function);
    return true;
}

const struct step step_return_from_construct = {
    .summary = "Copies a merge block that returns into an arm. The last copy leaves OpUnreachable.",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .is_costly = true,
    .sites = site_is_branch,
    .apply = return_from_construct,
};
