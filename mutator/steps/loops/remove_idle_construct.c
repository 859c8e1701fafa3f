#include "mutator/edit/idle.h"
#include "mutator/edit/remove.h"
#include "mutator/steps/loops/loop_step.h"

enum {
    MOST_LOOKS = 256
};

static bool is_merge(const struct inst *inst)
{
    return inst->op == SpvOpLoopMerge || inst->op == SpvOpSelectionMerge;
}

static bool is_marked(const struct block *block, uint32_t mark)
{
    return block && block->mark == mark;
}

static bool is_read_only_inside(const struct inst *variable, uint32_t mark, uint32_t *looks)
{
    if (!variable || variable->op != SpvOpVariable || !variable->block ||
        variable->flags & INST_PINNED)
        return false;
    foreach_use (use, variable)
        if (++*looks > MOST_LOOKS || !(is_marked(use->user->block, mark) || use_only_writes(use)))
            return false;
    return true;
}

/* Without their original, its synonyms could never be folded away. */
static bool is_stood_for_outside(struct inst *inst, uint32_t mark, uint32_t *looks)
{
    for (uint32_t i = 1; value_is_stood_for(inst) && i < inst->synonyms->members.count; i++) {
        const struct inst *synonym = inst->synonyms->members.at[i];
        if (++*looks > MOST_LOOKS ||
            (!inst_is_removed(synonym) && !is_marked(synonym->block, mark)))
            return true;
    }
    return false;
}

static bool is_idle(struct inst *inst, uint32_t mark, uint32_t *looks)
{
    if (++*looks > MOST_LOOKS || inst->flags & INST_PINNED || inst->typed_count ||
        is_stood_for_outside(inst, mark, looks))
        return false;
    if (inst->op == SpvOpLabel)
        return true;
    foreach_use (use, inst)
        if (!is_marked(use->user->block, mark))
            return false;
    return inst_is_memory_write(inst) ? is_read_only_inside(idle_write_base(inst), mark, looks)
                                      : inst_is_idle(inst);
}

/* A selection's header keeps its code, so that may do anything. */
static bool remove_idle_construct(struct step_context *cx, struct inst *site)
{
    struct block *header = site->block;
    struct block *merge = merge_block_of(header);
    bool is_loop = site->op == SpvOpLoopMerge;
    struct loop loop;
    if (header->function->opaque || header == merge || !dominates(header, merge) ||
        (is_loop && !loop_find(header, &loop)))
        return false;
    foreach_phi (phi, merge)
        return false;
    block_list region = is_loop ? loop.blocks : closed_region(header, merge);
    uint32_t mark = header->mark;
    header->mark = is_loop ? mark : 0;
    uint32_t looks = 0;
    for (uint32_t i = !is_loop; i < region.count; i++)
        foreach_inst (inst, region.at[i])
            if (!is_idle(inst, mark, &looks))
                return false;
    if (!region.count)
        return false;

    inst_remove(cx->module, site);
    while (is_loop && header->label->next != header->last)
        inst_remove(cx->module, header->label->next);
    header->trips = 0;
    inst_rewrite(cx->module, header->last, SpvOpBranch, ARGS(ID(merge->label)));
    for (uint32_t i = 1; i < region.count; i++)
        remove_block(region.at[i]);
    region_edited(header, merge);
    return true;
}

const struct step step_remove_idle_construct = {
    .summary = "Removes a loop or selection that computes nothing which is read after it.",
    .effect = EFFECT_SHRINKS,
    .weight = 8,
    .sites = is_merge,
    .apply = remove_idle_construct,
};
