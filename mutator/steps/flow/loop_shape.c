#include "mutator/steps/flow/loop_shape.h"

#include "mutator/steps/writing/types.h"

enum {
    MOST_RUNS = 256, /* in all invocations, so that an interpreter has the fuel */
    MOST_STEPS = 24,
    BLOCKS = 6,
};

uint32_t loop_shape_most_steps(const struct writer *w)
{
    double most = MOST_RUNS / writer_runs(w) - 1;
    return most < 1 ? 0 : most < MOST_STEPS ? (uint32_t)most : MOST_STEPS;
}

bool loop_shape_may_grow(struct writer *w, uint32_t loops, uint32_t depth, double repeats,
                         uint32_t words)
{
    /* A test by selection is one level more. */
    return writer_may_grow(
        w, repeats,
        (struct growth){.words = words, .blocks = loops * BLOCKS, .nesting = depth + 1});
}

struct loop_shape pick_irregular_loop(struct writer *w, uint32_t steps)
{
    static const enum loop_test tests[] = {TEST_IN_HEADER,    TEST_IN_HEADER,    TEST_AFTER_HEADER,
                                           TEST_AFTER_HEADER, TEST_BY_SELECTION, TEST_IN_CONTINUE,
                                           TEST_IN_CONTINUE,  TEST_IN_ONLY_BLOCK};
    enum scalar_kind kind = pick_kind(w, one_in(w->cx, 2) ? KINDS_INT : KINDS_WORD);
    struct loop_shape shape = {.steps = steps, .is_irregular = true};
    shape.test = steps ? pick_from(w->cx, tests) : pick_below(w->cx, TEST_IN_CONTINUE);
    shape.unrolls = one_in(w->cx, 2);
    shape.plan = pick_count_plan(w->cx, steps, kind_width(kind));
    if (kind_width(kind) == 32)
        kind = shape.plan.is_signed ? KIND_S32 : KIND_U32;
    shape.type = type_of_kind(w, kind);
    return shape;
}

struct loop_shape pick_canonical_loop(struct writer *w, uint32_t steps, bool counts_up)
{
    struct loop_shape shape = {.steps = steps};
    shape.test = one_in(w->cx, 2) ? TEST_IN_HEADER : TEST_AFTER_HEADER;
    shape.unrolls = one_in(w->cx, 3);
    shape.plan = pick_count_plan(w->cx, steps, 32);
    if (counts_up) {
        bool is_signed = shape.plan.is_signed;
        shape.plan = (struct count_plan){.end = steps,
                                         .bound = steps,
                                         .stride = 1,
                                         .step = SpvOpIAdd,
                                         .goes_on = is_signed ? SpvOpSLessThan : SpvOpULessThan,
                                         .rises = true,
                                         .is_signed = is_signed};
    }
    shape.type = type_of_kind(w, shape.plan.is_signed ? KIND_S32 : KIND_U32);
    return shape;
}

struct range_of_integers loop_shape_range(const struct loop_shape *shape, bool has_end)
{
    uint64_t span = (uint64_t)(shape->steps - (shape->steps && !has_end)) * shape->plan.stride;
    uint64_t first = shape->plan.start - (shape->plan.rises ? 0 : span);
    return (struct range_of_integers){first & low_bits(type_width(shape->type)), span};
}

void loop_shape_write_merge(struct writer *w, const struct loop_shape *shape, struct inst *merge,
                            struct inst *continue_target)
{
    /* The promises hold however early the loop is left. */
    const struct {
        uint32_t mask, number;
    } numbered[] = {{SpvLoopControlMinIterationsMask, 0},
                    {SpvLoopControlMaxIterationsMask, shape->steps + 1},
                    {SpvLoopControlIterationMultipleMask, 1},
                    {SpvLoopControlPeelCountMask, 1 + shape->steps % 3},
                    {SpvLoopControlPartialCountMask, 2 + shape->steps % 3}};
    uint32_t control = shape->unrolls     ? SpvLoopControlUnrollMask
                       : one_in(w->cx, 3) ? SpvLoopControlDontUnrollMask
                                          : SpvLoopControlMaskNone;
    bool has_numbers = w->module->version >= SPIRV_VERSION(1, 4) &&
                       control != SpvLoopControlDontUnrollMask && one_in(w->cx, 4);
    struct args args = args_new(w->module, 3 + COUNT_OF(numbered));
    args_add(&args, ID(merge));
    args_add(&args, ID(continue_target));
    args_add(&args, LITERAL(control));
    for (uint32_t i = 0; has_numbers && i < COUNT_OF(numbered); i++) {
        if (one_in(w->cx, 3)) {
            args.at[2].literal |= numbered[i].mask;
            args_add(&args, LITERAL(numbered[i].number));
        }
    }
    writer_end_block(w, SpvOpLoopMerge, args)->trips = shape->steps + 1;
}
