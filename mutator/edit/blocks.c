#include "mutator/edit/blocks.h"

#include "mutator/analysis/cfg.h"
#include "mutator/analysis/constructs.h"
#include "mutator/analysis/dominance.h"
#include "mutator/ir/types.h"

/* Images and samplers must be consumed in the block that makes or loads them. */
static bool is_image_live_at(const struct inst *inst)
{
    for (const struct inst *earlier = inst->prev; earlier != inst->block->label;
         earlier = earlier->prev)
        if (type_is_image_or_sampler(earlier->type))
            foreach_use (use, earlier)
                if (use->user->block == inst->block && !inst_precedes(use->user, inst))
                    return true;
    return false;
}

bool can_split_before(const struct inst *inst)
{
    const struct block *block = inst->block;
    return inst_is_insertion_point(inst) && !block_is_loop_header(block) &&
           !block->function->opaque &&
           !(block_module(block)->features & FEATURE_IMAGES && is_image_live_at(inst));
}

void phis_rename_source(struct inst *old_label, struct inst *label)
{
    foreach_use (use, old_label)
        if (use->user->op == SpvOpPhi)
            use_replace(use, label);
}

/* Hands a block's first instructions, up to `last`, to another. */
static void hand_over(struct block *from, const struct inst *last, struct block *to)
{
    for (struct inst *inst = from->label; inst != last->next; inst = inst->next) {
        inst->block = to;
        from->size--;
        to->size++;
    }
}

struct block *split_before(struct inst *inst)
{
    struct block *tail = inst->block;
    struct builder b = builder_before(inst);
    struct block *head = block_create(tail->function, tail->label);
    head->size = 0;
    hand_over(tail, b.after, head);
    head->last = b.after;
    head->nest = tail->nest;
    head->dead = tail->dead;

    tail->label = inst_create(b.module, SpvOpLabel, NULL, NO_ARGS);
    tail->size++;
    inst_place_after(b.module, tail->label, head->last, tail);
    phis_rename_source(head->label, tail->label);
    build(&b, SpvOpBranch, NULL, ID(tail->label));
    dominance_after_split(head, tail);
    return head;
}

void join_blocks(struct block *head, struct block *tail)
{
    struct module *module = block_module(head);
    struct inst *label = tail->label;
    inst_splice_after(label, tail->last, head->last);
    inst_remove(module, head->last);
    phis_rename_source(label, head->label);
    inst_remove(module, label);
    hand_over(head, head->last, tail);
    tail->label = head->label;
    tail->dead |= head->dead;
    tail->ordered = false;
    dominance_after_join(head, tail);
}

void open_selection(struct block *head, struct block *merge, SpvOp branch, struct args args)
{
    struct builder b = builder_before(head->last);
    build(&b, SpvOpSelectionMerge, NULL, ID(merge->label), LITERAL(SpvSelectionControlMaskNone));
    inst_rewrite(b.module, head->last, branch, args);
}

void region_edited(struct block *head, struct block *tail)
{
    dominance_after_region_edit(head, tail);
    constructs_after_region_edit(head, tail);
}

void function_flow_edited(struct function *function)
{
    function->has_dominance = function->has_constructs = false;
}

/* Without the edge, the block gets nearer dominators. They come before it if a source does. */
bool block_follows_other_source(const struct block *block, const struct block *excluded)
{
    foreach_use (use, block->label) {
        const struct block *source = use->user->block;
        if (use_is_edge(use) && source != excluded && block_is_reachable(source) &&
            !dominates(block, source) &&
            (source == immediate_dominator(block) || block_closely_follows(block, source)))
            return true;
    }
    return false;
}

bool can_remove_loop_exit(const struct block *source, const struct block *exit)
{
    const struct block *loop = nest_of(source)->loop;
    if (!loop || exit == loop || block_is_crowded(exit))
        return false;
    const struct block *merge = merge_block_of(loop);
    return (exit == merge || exit == continue_target_of(loop)) &&
           block_follows_other_source(exit, source) &&
           (exit == merge || !block_is_reachable(merge) || block_follows_other_source(merge, NULL));
}

void phi_add_entry(struct inst *phi, struct inst *value, const struct block *source)
{
    struct args entries = args_of(block_module(source), phi, 2);
    args_add(&entries, ID(value));
    args_add(&entries, ID(source->label));
    inst_rewrite(block_module(source), phi, SpvOpPhi, entries);
}

void phis_forget_source(const struct block *block, const struct block *source)
{
    foreach_phi (phi, block)
        for (uint32_t i = phi->word_count; i; i -= 2)
            if (operand(phi, i - 1) == source->label)
                inst_remove_operands(block_module(block), phi, i - 2, 2);
}

void remove_block(struct block *block)
{
    while (block->size)
        inst_remove(block_module(block), block->last);
}
