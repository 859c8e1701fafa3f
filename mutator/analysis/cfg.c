#include "mutator/analysis/cfg.h"

enum {
    MOST_LABEL_USES = 256
};

bool block_is_crowded(const struct block *block)
{
    uint32_t count = 0;
    foreach_use (use, block->label)
        if (++count > MOST_LABEL_USES)
            return true;
    return false;
}

block_list block_predecessors(const struct block *block)
{
    struct module *module = block_module(block);
    uint32_t mark = module_new_mark(module);
    block_list predecessors = {0};
    foreach_use (use, block->label) {
        if (use_is_edge(use) && use->user->block->mark != mark) {
            use->user->block->mark = mark;
            list_push(module->scratch, &predecessors, use->user->block);
        }
    }
    return predecessors;
}

bool block_closely_follows(const struct block *block, const struct block *earlier)
{
    for (uint32_t distance = 0; earlier && distance < MAX_REGION_BLOCKS; distance++) {
        earlier = block_next(earlier);
        if (earlier == block)
            return true;
    }
    return false;
}

static void add_targets(block_list *blocks, const struct inst *inst, const struct block *stop)
{
    struct module *module = block_module(stop);
    foreach_operand (use, inst) {
        struct block *target = use_target(use);
        if (target && target != stop && target->mark != module->last_mark) {
            target->mark = module->last_mark;
            list_push(module->scratch, blocks, target);
        }
    }
}

block_list blocks_from_at_most(struct block *start, const struct block *stop, uint32_t most)
{
    block_list blocks = {0};
    start->mark = module_new_mark(block_module(start));
    list_push(block_module(start)->scratch, &blocks, start);
    for (uint32_t i = 0; i < blocks.count; i++) {
        if (blocks.count > most)
            return (block_list){0};
        add_targets(&blocks, blocks.at[i]->last, stop);
        if (block_merge(blocks.at[i]))
            add_targets(&blocks, block_merge(blocks.at[i]), stop);
    }
    return blocks;
}

block_list blocks_from(struct block *start, const struct block *stop)
{
    return blocks_from_at_most(start, stop, MAX_REGION_BLOCKS);
}

/* Whether every branch or merge instruction that names the block is in a marked block, or none. */
static bool named_only_from(const struct block *block, uint32_t mark, bool from_marked)
{
    foreach_use (use, block->label)
        if (use->user->op != SpvOpPhi &&
            (use->user->block && use->user->block->mark == mark) != from_marked)
            return false;
    return true;
}

/* An exit leads to an outer merge block, continue target or case, which something outside names. */
static block_list if_closed(block_list blocks, const struct block *tail, bool may_loop)
{
    uint32_t mark = block_module(tail)->last_mark;
    bool closed = blocks.count && (may_loop || named_only_from(blocks.at[0], mark, false)) &&
                  named_only_from(tail, mark, true);
    for (uint32_t i = 1; closed && i < blocks.count; i++)
        closed = named_only_from(blocks.at[i], mark, true);
    return closed ? blocks : (block_list){0};
}

block_list closed_region(struct block *head, const struct block *tail)
{
    return if_closed(blocks_from(head, tail), tail, false);
}

block_list construct_region(struct block *header, uint32_t most)
{
    const struct block *merge = merge_block_of(header);
    return if_closed(blocks_from_at_most(header, merge, most), merge, block_is_loop_header(header));
}

struct use *phi_entry_from(const struct inst *phi, const struct block *source)
{
    for (uint32_t i = 0; i + 1 < phi->word_count; i += 2)
        if (operand(phi, i + 1) == source->label)
            return &phi->operands[i];
    return NULL;
}
