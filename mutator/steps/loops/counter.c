#include "mutator/steps/loops/counter.h"

enum {
    PHI_NEXT = 2, /* the operand that comes from the latch */
    MOST_STRIDE = 4
};

struct cell cell_open(const struct loop_frame *frame, struct inst *start)
{
    if (!frame->uses_variables) {
        struct builder b = builder_after(frame->header->label);
        return (struct cell){build(&b, SpvOpPhi, start->type, ID(start),
                                   ID(frame->preheader->label), ID(start),
                                   ID(frame->latch->label))};
    }
    struct builder b = builder_before(frame->preheader->last);
    struct inst *variable =
        build_local_variable(&b, type_pointer(b.module, SpvStorageClassFunction, start->type));
    build_store(&b, variable, start);
    return (struct cell){variable};
}

struct inst *cell_read(struct builder *b, const struct cell *cell)
{
    return cell->home->op == SpvOpPhi ? cell->home : build_load(b, cell->home);
}

void cell_write(struct builder *b, const struct cell *cell, struct inst *value)
{
    if (cell->home->op == SpvOpPhi)
        use_replace(&cell->home->operands[PHI_NEXT], value);
    else
        build_store(b, cell->home, value);
}

static const struct comparison {
    SpvOp goes_on;
    bool rises, is_signed, is_inclusive;
} comparisons[] = {
    {SpvOpSLessThan, true, true},      {SpvOpSLessThanEqual, true, true, true},
    {SpvOpULessThan, true, false},     {SpvOpULessThanEqual, true, false, true},
    {SpvOpSGreaterThan, false, true},  {SpvOpSGreaterThanEqual, false, true, true},
    {SpvOpUGreaterThan, false, false}, {SpvOpUGreaterThanEqual, false, false, true},
    {SpvOpINotEqual, true, false},     {SpvOpINotEqual, false, true},
};

/* The lowest count: usual ones, and those that put the range at an end or across the middle. */
static uint64_t pick_lowest(struct step_context *cx, bool is_signed, uint32_t span, uint32_t width)
{
    uint64_t sign = (uint64_t)1 << (width - 1);
    uint64_t least = is_signed ? sign : 0;
    const uint64_t choices[] = {0, 0, 0, 1, 7, least, least - 1 - span, (least ^ sign) - 1};
    return pick_from(cx, choices);
}

struct count_plan pick_count_plan(struct step_context *cx, uint32_t steps, uint32_t width)
{
    struct comparison comparison = pick_from(cx, comparisons);
    struct count_plan plan = {.goes_on = comparison.goes_on, .rises = comparison.rises};
    plan.stride = one_in(cx, 2) ? 1 : 1 + pick_below(cx, MOST_STRIDE);
    uint32_t span = (steps ? steps : 1) * plan.stride;
    uint64_t lowest = pick_lowest(cx, comparison.is_signed, span, width);
    /* The bound may lie anywhere within the last stride. */
    uint32_t slack = comparison.goes_on == SpvOpINotEqual ? 0 : pick_below(cx, plan.stride);
    slack += comparison.is_inclusive;

    plan.is_signed = comparison.is_signed != one_in(cx, 8);
    plan.step = one_in(cx, 3) ? SpvOpISub : SpvOpIAdd;
    plan.bound = lowest + (plan.rises ? span - slack : slack);
    plan.end = lowest + (plan.rises ? span : 0);
    plan.start = steps ? lowest + (plan.rises ? 0 : span) : plan.end;
    return plan;
}

struct counter counter_of_plan(struct module *module, struct count_plan plan, struct inst *type)
{
    struct counter counter = {.step = plan.step, .goes_on = plan.goes_on};
    bool adds = plan.step == SpvOpIAdd;
    counter.stride =
        constant_splat(module, type, adds == plan.rises ? plan.stride : 0 - (uint64_t)plan.stride);
    counter.bound = constant_splat(module, type, plan.bound);
    return counter;
}

struct counter pick_counter(struct step_context *cx, const struct loop_frame *frame, uint32_t steps)
{
    struct count_plan plan = pick_count_plan(cx, steps, 32);
    struct inst *type =
        intern(cx->module, SpvOpTypeInt, NULL, ARGS(LITERAL(32), LITERAL(plan.is_signed)));
    struct counter counter = counter_of_plan(cx->module, plan, type);
    counter.cell = cell_open(frame, constant_splat(cx->module, type, plan.start));
    return counter;
}

struct inst *build_counter_step(struct builder *b, const struct counter *counter)
{
    struct inst *count = cell_read(b, &counter->cell);
    count = build(b, counter->step, count->type, ID(count), ID(counter->stride));
    cell_write(b, &counter->cell, count);
    return count;
}

struct inst *build_counter_test(struct step_context *cx, struct builder *b,
                                const struct counter *counter, struct inst *count, bool truth)
{
    struct inst *test =
        build(b, counter->goes_on, type_bool(cx->module), ID(count), ID(counter->bound));
    if (!truth)
        inst_rewrite(cx->module, test, operation_of(test)->negated, args_of(cx->module, test, 0));
    if (one_in(cx, 4))
        inst_rewrite(cx->module, test, operation_of(test)->swapped,
                     ARGS(ID(counter->bound), ID(count)));
    return test;
}
