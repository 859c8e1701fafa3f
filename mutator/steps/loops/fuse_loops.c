/* The second loop's code moves into the first, and what lies between them moves before both. */
#include "mutator/edit/remove.h"
#include "mutator/steps/loops/loop_step.h"
#include "mutator/steps/loops/ranges.h"

enum {
    MOST_BLOCKS_BETWEEN = 4
};

static bool find_neighbour(const struct loop *first, inst_list *between,
                           struct straight_loop *second)
{
    struct block *block = first->merge;
    for (uint32_t i = 0; i < MOST_BLOCKS_BETWEEN; i++) {
        if (block->last->op != SpvOpBranch || block_merge(block) ||
            !list_block_code(block, between))
            return false;
        struct block *next = operand(block->last, 0)->block;
        if (block_is_loop_header(next))
            return dominates(first->merge, next) && straight_loop_find(next, second) &&
                   second->loop.preheader == block;
        /* Anything else that names the block would make it another way in, or a construct's end. */
        foreach_use (use, next->label)
            if (use->user != block->last && use->user->op != SpvOpPhi)
                return false;
        block = next;
    }
    return false;
}

/* A fact that ties the code to a value of the loop would speak of its last trip alone. */
static bool is_independent(inst_list code, const struct straight_loop *first)
{
    for (uint32_t i = 0; i < code.count; i++) {
        if (loop_has(&first->loop, original_of(code.at[i])->block))
            return false;
        foreach_operand (use, code.at[i])
            if (loop_has(&first->loop, use->value->block))
                return false;
    }
    return !accesses_conflict(first->code, code);
}

static void move_to_end(struct inst *inst, const struct block *block)
{
    inst_move_after(inst, builder_before(block->last).after);
}

static void move_code(const struct straight_loop *from, const struct loop *to)
{
    for (uint32_t i = 0; i < from->code.count; i++) {
        struct inst *inst = from->code.at[i];
        if (inst->op != SpvOpPhi) {
            move_to_end(inst, i < from->before_test ? to->test : to->latch);
            continue;
        }
        inst_move_after(inst, to->header->label);
        use_replace(phi_entry_from(inst, from->loop.preheader) + 1, to->preheader->label);
        use_replace(phi_entry_from(inst, from->loop.latch) + 1, to->latch->label);
    }
}

/* The blocks up to the test stay, empty, as the way to the merge block. */
static void remove_emptied(struct module *module, const struct loop *loop)
{
    struct inst *condition = operand(loop->test->last, 0);
    struct block *block = loop_next_block(loop, loop->test);
    inst_rewrite(module, loop->test->last, SpvOpBranch, ARGS(ID(loop->merge->label)));
    dissolve_loop(loop->header);
    while (block != loop->header) {
        struct block *next = loop_next_block(loop, block);
        remove_block(block);
        block = next;
    }
    if (inst_is_needless(condition))
        remove_with_operands(module, condition);
}

static bool fuse_loops(struct step_context *cx, struct inst *site)
{
    struct straight_loop first;
    struct straight_loop second;
    inst_list between = {0};
    if (!straight_loop_find(site->block, &first) || !find_neighbour(&first.loop, &between, &second))
        return false;
    const struct loop *kept = &first.loop;
    if ((kept->test == kept->latch) != (second.loop.test == second.loop.latch) ||
        !is_independent(between, &first) || !is_independent(second.code, &first) ||
        !loops_have_equal_ranges(&first, between, &second))
        return false;

    for (uint32_t i = 0; i < between.count; i++)
        move_to_end(between.at[i], kept->preheader);
    move_code(&second, kept);
    uint32_t trips = second.loop.header->trips;
    loop_set_trips(kept->header, trips < kept->header->trips ? trips : kept->header->trips);
    remove_emptied(cx->module, &second.loop);
    region_edited(kept->preheader, second.loop.merge);
    return true;
}

const struct step step_fuse_loops = {
    .summary = "Joins neighbouring loops that have equal ranges and do independent work.",
    .effect = EFFECT_SHRINKS,
    .weight = 4,
    .sites = site_is_loop_merge,
    .apply = fuse_loops,
};
