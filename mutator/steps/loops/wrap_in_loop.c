#include "mutator/steps/loops/counter.h"
#include "mutator/steps/loops/loop_step.h"

enum {
    MOST_WRAPPED = 24
};

/* Some way on from `start`, past whole constructs. */
static struct inst *pick_later(struct step_context *cx, struct inst *inst)
{
    for (uint32_t left = 1 + pick_below(cx, MOST_WRAPPED); left; left--) {
        if (inst == block_merge(inst->block) ||
            (inst == inst->block->last && block_merge(inst->block)))
            inst = merge_block_of(inst->block)->label;
        else if (inst->op == SpvOpBranch)
            inst = operand(inst, 0);
        else if (inst != inst->block->last)
            inst = inst->next;
    }
    while (inst != inst->block->last && !inst_is_insertion_point(inst))
        inst = inst->next;
    return inst;
}

static bool may_wrap(struct step_context *cx, const struct inst *start, const struct inst *end)
{
    struct block *first = start->block;
    if (!dominates(first, end->block) || !can_split_before(end))
        return false;
    uint32_t depth = nest_of(first)->depth;
    uint32_t deepest = depth;
    block_list region = first == end->block ? (block_list){0} : closed_region(first, end->block);
    for (uint32_t i = 0; i < region.count; i++)
        deepest = region.at[i]->nest.depth > deepest ? region.at[i]->nest.depth : deepest;
    return (first == end->block ? inst_precedes(start, end) : region.count > 0) &&
           may_grow(cx, first, (struct growth){.blocks = 4, .nesting = deepest - depth + 1});
}

/* The test fails the only time that it runs, and that fact lets the loop be unwrapped. */
static struct known_condition count_one_trip(struct step_context *cx,
                                             const struct loop_frame *frame)
{
    struct counter counter = pick_counter(cx, frame, 1);
    struct builder b = builder_before(frame->latch->last);
    struct inst *count = build_counter_step(&b, &counter);
    bool truth = one_in(cx, 2);
    struct inst *test = build_counter_test(cx, &b, &counter, count, !truth);
    facts_record_equal(cx->module, constant_bool(cx->module, truth), test);
    return (struct known_condition){test, truth};
}

static bool wrap_in_loop(struct step_context *cx, struct inst *site)
{
    if (!module_is_shader(cx->module) || !can_split_before(site))
        return false;
    struct inst *end = pick_later(cx, site);
    if (!may_wrap(cx, site, end))
        return false;

    struct loop_frame frame = {.uses_variables = one_in(cx, 2)};
    frame.preheader = split_before(site);
    frame.header = split_before(site);
    split_before(end);
    frame.latch = split_before(end);
    struct builder b = builder_before(frame.latch->last);
    struct known_condition exits =
        one_in(cx, 2) ? count_one_trip(cx, &frame) : pick_known_condition(cx, &b);
    inst_rewrite(cx->module, frame.latch->last, SpvOpBranchConditional,
                 known_branch(cx, exits, end->block->label, frame.header->label));
    open_loop(frame.header, end->block, frame.latch, SpvLoopControlMaskNone, 1);
    constructs_after_region_edit(frame.header, end->block);
    return true;
}

const struct step step_wrap_in_loop = {
    .summary = "Wraps code, whole constructs included, in a loop of one trip, counted or not.",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .apply = wrap_in_loop,
};
