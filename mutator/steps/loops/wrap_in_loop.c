#include "mutator/steps/loops/counter.h"
#include "mutator/steps/loops/loop_step.h"
#include "mutator/steps/stretch.h"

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
    struct stretch stretch;
    if (!module_is_shader(cx->module) || !stretch_pick(cx, site, &stretch) ||
        !may_grow(cx, site->block, (struct growth){.blocks = 4, .nesting = stretch.nesting + 1}))
        return false;

    struct inst *end = stretch.end;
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
