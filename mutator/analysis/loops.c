#include "mutator/analysis/loops.h"

#include "mutator/analysis/available.h"
#include "mutator/analysis/constructs.h"
#include "mutator/analysis/dominance.h"
#include "mutator/analysis/uniformity.h"

/* The limits keep a step's cost flat. */
enum {
    MOST_INSTRUCTIONS = 320,
    MOST_EXITS = 8,
    MOST_USES = 1024
};

/* Other blocks may lie among the loop's. */
static bool find_blocks(struct loop *loop)
{
    struct module *module = block_module(loop->header);
    uint32_t count = blocks_from(loop->header, loop->merge).count;
    loop->mark = module->last_mark;
    struct block *block = loop->header;
    for (uint32_t looked = 0; block && looked < 2 * MAX_REGION_BLOCKS; looked++) {
        if (loop_has(loop, block))
            list_push(module->scratch, &loop->blocks, block);
        if (loop->blocks.count == count)
            return count > 0;
        block = block_next(block);
    }
    return false;
}

/* Only the header is entered from outside, and only the merge block is left to. */
static bool is_closed(const struct loop *loop, const struct block *block)
{
    if (block_is_crowded(block))
        return false;
    foreach_use (use, block->label) {
        const struct block *user = use->user->block;
        bool may_be_outside = use->user->op == SpvOpPhi
                                  ? user == loop->merge || block == loop->merge
                                  : block == loop->header;
        if (!user || !(loop_has(loop, user) || may_be_outside))
            return false;
    }
    return !(block->label->flags & INST_PINNED);
}

static bool find_ways_in(struct loop *loop)
{
    uint32_t outside = 0;
    foreach_use (use, loop->header->label) {
        struct block *source = use->user->block;
        if (!use_is_edge(use))
            continue;
        if (loop_has(loop, source) && loop->latch)
            return false;
        if (loop_has(loop, source))
            loop->latch = source;
        else if (outside++ || source->last->op != SpvOpBranch || block_merge(source))
            loop->preheader = NULL;
        else
            loop->preheader = source;
    }
    if (!loop->latch || !outside)
        return false;
    foreach_phi (phi, loop->header)
        if (phi->word_count < 4 || !phi_entry_from(phi, loop->latch) ||
            (loop->preheader && !phi_entry_from(phi, loop->preheader)))
            return false;
    return true;
}

/* Code after a header that is also a merge block or continue target is in another construct. */
static bool is_only_branched_to(const struct loop *loop)
{
    foreach_use (use, loop->header->label)
        if (!loop_has(loop, use->user->block) && !use_is_edge(use) && use->user->op != SpvOpPhi)
            return false;
    return true;
}

static bool is_at_top_level(const struct loop *loop, const struct block *block)
{
    return block == loop->header || (block->nest.header == loop->header && !block_merge(block));
}

static void find_ways_on(struct loop *loop)
{
    uint32_t continues = 0;
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        struct block *block = loop->blocks.at[i];
        bool exits = false;
        bool branches = false;
        bool continues_here = false;
        bool goes_elsewhere = false;
        foreach_successor (successor, block) {
            branches = true;
            exits |= successor == loop->merge;
            continues_here |= successor == loop->continue_target && successor != loop->header;
            goes_elsewhere |= successor != loop->continue_target && successor != loop->merge;
        }
        if (continues_here)
            loop->continues_early |= continues++ || !is_at_top_level(loop, block) ||
                                     goes_elsewhere || (block->last->op != SpvOpBranch && !exits);
        loop->leaves_function |= !branches;
        if (exits)
            list_push(block_module(block)->scratch, &loop->exits, block);
    }
    struct block *only = loop->exits.count == 1 ? loop->exits.at[0] : NULL;
    if (only && is_at_top_level(loop, only) && loop_next_block(loop, only) &&
        dominates(only, loop->latch))
        loop->test = only;
}

bool loop_find(struct block *header, struct loop *loop)
{
    if (!block_is_loop_header(header) || header->function->opaque ||
        !module_is_shader(block_module(header)))
        return false;
    *loop = (struct loop){header, merge_block_of(header), continue_target_of(header)};
    /* If these analyses must be made again, that would wipe the loop's marks. */
    nest_of(header);
    if (header == loop->merge || !dominates(header, loop->merge) || !find_blocks(loop) ||
        !loop_has(loop, loop->continue_target) || !is_closed(loop, loop->merge))
        return false;
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        if (!is_closed(loop, loop->blocks.at[i]))
            return false;
    if (!find_ways_in(loop))
        return false;
    if (!is_only_branched_to(loop))
        loop->preheader = NULL;
    find_ways_on(loop);
    return true;
}

struct block *loop_next_block(const struct loop *loop, const struct block *block)
{
    if (block->last->op == SpvOpSwitch || (block != loop->header && block_merge(block)))
        return NULL;
    struct block *next = NULL;
    uint32_t count = 0;
    foreach_successor (successor, block) {
        count += successor != loop->merge;
        next = successor != loop->merge ? successor : next;
    }
    return count == 1 ? next : NULL;
}

static bool has_one_way_in(const struct block *block)
{
    uint32_t edges = 0;
    foreach_use (use, block->label)
        edges += use_is_edge(use);
    return edges == 1;
}

block_list loop_opening(const struct loop *loop)
{
    block_list blocks = {0};
    for (struct block *block = loop->header;;) {
        struct block *next = loop_next_block(loop, block);
        if (!next)
            return (block_list){0};
        list_push(block_module(block)->scratch, &blocks, block);
        if (block->last->op == SpvOpBranchConditional)
            return blocks;
        if (next == loop->header || !has_one_way_in(next))
            return (block_list){0};
        block = next;
    }
}

static bool survey_inst(const struct loop *loop, struct inst *inst, struct loop_survey *survey,
                        uint32_t *uses)
{
    bool escapes = false;
    foreach_use (use, inst) {
        if (++*uses > MOST_USES)
            return false;
        const struct block *reader = use_block(use);
        if (inst->op == SpvOpLabel || loop_has(loop, reader))
            continue;
        if (!reader || !value_is_plain(inst) || !dominates(loop->merge, reader))
            return false;
        escapes = true;
    }
    if (escapes)
        list_push(block_module(inst->block)->scratch, &survey->escaping, inst);
    return !(inst->flags & INST_PINNED) && inst->op != SpvOpVariable;
}

bool loop_survey(const struct loop *loop, struct loop_survey *survey)
{
    *survey = (struct loop_survey){0};
    if (loop->exits.count > MOST_EXITS || !loop_next_block(loop, loop->header) ||
        !loop_next_block(loop, loop->latch))
        return false;
    uint32_t size = 0;
    uint32_t uses = 0;
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        const struct block *block = loop->blocks.at[i];
        size += block->size;
        if (size > MOST_INSTRUCTIONS || !dominates(loop->header, block))
            return false;
        if (block->nest.depth > loop->header->nest.depth + survey->depth)
            survey->depth = block->nest.depth - loop->header->nest.depth;
        foreach_inst (inst, block)
            if (!survey_inst(loop, inst, survey, &uses))
                return false;
    }
    survey->phis = survey->escaping.count;
    foreach_phi (phi, loop->header)
        survey->phis++;
    foreach_phi (phi, loop->merge) {
        survey->phis++;
        if (phi->word_count != 2 * loop->exits.count || phi->flags & INST_PINNED)
            return false;
        for (uint32_t i = 0; i < loop->exits.count; i++)
            if (!phi_entry_from(phi, loop->exits.at[i]))
                return false;
    }
    return true;
}

bool loop_is_convergent(const struct loop *loop)
{
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        if (block_is_convergent(loop->blocks.at[i]))
            return true;
    return false;
}

bool loop_continues_from_switch(const struct loop *loop)
{
    foreach_use (use, loop->continue_target->label) {
        const struct block *around = use_is_edge(use) ? use->user->block : NULL;
        for (; loop_has(loop, around) && around != loop->header; around = around->nest.header)
            if (around->last->op == SpvOpSwitch)
                return true;
    }
    return false;
}
