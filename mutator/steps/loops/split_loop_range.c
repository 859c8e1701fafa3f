/* A copy runs the first few trips, and the loop goes on from where that stopped. The copy may also
 * stop because the test fails, and then the loop finds the same. */
#include "mutator/steps/loops/accesses.h"
#include "mutator/steps/loops/counter.h"
#include "mutator/steps/loops/loop_step.h"

enum {
    MOST_FIRST_TRIPS = 8
};

static bool can_repeat(block_list blocks)
{
    for (uint32_t i = 0; i < blocks.count; i++) {
        foreach_inst (inst, blocks.at[i]) {
            struct access access;
            if (!access_of(inst, &access) || access.writes)
                return false;
        }
    }
    return blocks.count > 0;
}

static void stop_after(struct step_context *cx, const struct loop *loop,
                       const struct loop_copy *copy, const struct block *merge, uint32_t trips)
{
    struct inst *branch = copy->test->last;
    bool exits_on_true = operand(branch, 1) == merge->label;
    struct loop_frame frame = {loop->preheader, copy->entry, copy->latch, one_in(cx, 2)};
    struct counter counter = pick_counter(cx, &frame, trips);
    struct builder b = builder_before(branch);
    struct inst *count = cell_read(&b, &counter.cell);
    struct inst *limit = build_counter_test(cx, &b, &counter, count, !exits_on_true);
    use_replace(&branch->operands[0], build(&b, exits_on_true ? SpvOpLogicalOr : SpvOpLogicalAnd,
                                            limit->type, ID(operand(branch, 0)), ID(limit)));
    b = builder_before(copy->latch->last);
    build_counter_step(&b, &counter);
}

static bool split_loop_range(struct step_context *cx, struct inst *site)
{
    struct loop loop;
    struct loop_survey survey;
    if (!loop_find(site->block, &loop) || !loop.test || loop.header->trips < 3 ||
        !loop_survey(&loop, &survey) || !can_repeat(loop_opening(&loop)) ||
        loop_is_convergent(&loop) || !may_copy_loop(cx, &loop, &survey, loop.blocks, 1, 0))
        return false;

    uint32_t most = loop.header->trips - 2;
    uint32_t trips = 1 + pick_below(cx, most < MOST_FIRST_TRIPS ? most : MOST_FIRST_TRIPS);
    loop_ensure_preheader(&loop);
    struct loop_copy copy =
        loop_copy_begin(&loop, loop.blocks, loop.preheader, loop.preheader, loop.preheader);
    foreach_phi (phi, loop.header)
        use_replace(phi_entry_from(phi, loop.preheader), phi->copy);
    struct block *between = loop_copy_end_as_loop(&copy, &loop, trips);
    stop_after(cx, &loop, &copy, between, trips);
    loop_set_trips(loop.header, loop.header->trips - trips);
    region_edited(loop.preheader, loop.merge);
    return true;
}

const struct step step_split_loop_range = {
    .summary = "Splits a loop into one for the first few trips and one for the rest.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_is_loop_merge,
    .apply = split_loop_range,
};
