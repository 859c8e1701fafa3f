#include "mutator/steps/flow/counted_loop.h"

#include "mutator/edit/blocks.h"

static bool now_and_then(struct writer *w, const struct counted_loop *loop, uint32_t count)
{
    return loop->shape.is_irregular && one_in(w->cx, count);
}

/* In a loop, it is often the outer counter. */
static struct inst *write_limit(struct writer *w, struct inst *type, struct range_of_integers range,
                                bool may_part)
{
    struct demand demand = integer_within(range.first & low_bits(type_width(type)), range.span);
    demand.is_uniform = !may_part;
    if (!may_part || type_width(type) != 32 || w->at.repeats == 1 || one_in(w->cx, 3))
        return write_value(w, type, demand, DEPTH_OPAQUE);
    struct inst *index = write_index(w, (uint32_t)range.span + 1);
    if (!demand.range.first && index->type == type)
        return index;
    return build(&w->b, SpvOpIAdd, type, ID(index),
                 ID(constant_splat(w->module, type, range.first)));
}

/* The start or the bound may move towards the other, which only takes trips away. Returns the
 * start. */
static struct inst *write_limits(struct writer *w, struct counted_loop *loop, bool may_part)
{
    struct count_plan plan = loop->shape.plan;
    struct inst *type = loop->shape.type;
    struct inst *start = constant_splat(w->module, type, plan.start);
    loop->counter = counter_of_plan(w->module, plan, type);
    if (!loop->shape.steps || !now_and_then(w, loop, 2))
        return start;
    if (plan.stride == 1 && one_in(w->cx, 4))
        return write_limit(w, type, loop_shape_range(&loop->shape, false), may_part);
    /* A test for inequality must meet its bound exactly, and after a step. */
    uint64_t gap = plan.goes_on == SpvOpINotEqual;
    struct range_of_integers bounds =
        plan.rises ? (struct range_of_integers){plan.start + gap, plan.bound - plan.start - gap}
                   : (struct range_of_integers){plan.bound, plan.start - plan.bound - gap};
    if (one_in(w->cx, 5))
        loop->counter.bound =
            specialize_literal(w, loop->counter.bound, integer_within(plan.bound, 0));
    else if (!gap || plan.stride == 1)
        loop->counter.bound = write_limit(w, type, bounds, may_part);
    return start;
}

static void add_induction_variable(struct writer *w, struct inst *start, bool is_in_memory)
{
    struct place place = {start, any_value(true), .is_read_only = true};
    if (is_in_memory) {
        place.home = build_local_variable(
            &w->b, type_pointer(w->module, SpvStorageClassFunction, start->type));
        build_store(&w->b, place.home, start);
    }
    place_add(w, place);
}

static void write_inductions(struct writer *w, struct counted_loop *loop)
{
    bool may_part = loop->shape.is_irregular && flow_pick_divergence(w);
    struct inst *start = write_limits(w, loop, may_part);
    struct inst *second = NULL;
    if (now_and_then(w, loop, 4)) {
        struct inst *type = one_in(w->cx, 2) ? start->type : pick_numeric_type(w, KINDS_INT);
        second = write_value(w, type, any_value(true), DEPTH_LEAF);
        loop->second_stride = write_value(w, type, any_value(true), DEPTH_LEAF);
    }
    add_induction_variable(w, start, now_and_then(w, loop, 4));
    if (second)
        add_induction_variable(w, second, one_in(w->cx, 4));
}

/* Any statement may assign any register, so each gets a phi; those that none did lose it later. */
static void start_header(struct writer *w, struct counted_loop *loop)
{
    struct join entry;
    if (!now_and_then(w, loop, 8) || !flow_write_if_before(w, NULL, &entry)) {
        entry = join_new(w);
        join_branch(w, &entry);
    }
    loop->header = writer_start_block(w, entry.label);
    loop->phis = arena_zeroed(w->module->scratch, struct inst *, entry.places);
    for (uint32_t i = 0; i < entry.places; i++) {
        const struct place *place = &w->places.at[i];
        if (!place_is_in_memory(place) && (!place->is_read_only || i >= loop->outside.places)) {
            join_build_phi(w, &entry, i);
            loop->phis[i] = place->home;
        }
    }
}

static struct scoped_value offer_count(struct writer *w, const struct counted_loop *loop,
                                       bool has_end)
{
    struct demand known = any_value(true);
    known.range = loop_shape_range(&loop->shape, has_end);
    known.is_uniform = !w->at.may_diverge;
    writer_remember(w, read_place(w, &w->places.at[loop->outside.places]), known);
    return w->values.at[w->values.count - 1];
}

struct loop_condition {
    struct inst *value;
    bool goes_on_if;
};

static struct loop_condition write_test(struct writer *w, const struct counted_loop *loop,
                                        struct inst *count)
{
    if (!loop->shape.is_irregular)
        return (struct loop_condition){build(&w->b, loop->counter.goes_on, type_bool(w->module),
                                             ID(count), ID(loop->counter.bound)),
                                       true};
    bool truth = !one_in(w->cx, 3);
    return (struct loop_condition){build_counter_test(w->cx, &w->b, &loop->counter, count, truth),
                                   truth};
}

static void go_on_or_leave(struct writer *w, struct loop_condition test, struct join *on,
                           struct join *out)
{
    join_choose(w, test.value, test.goes_on_if ? on : out, test.goes_on_if ? out : on);
}

/* From the end of the header's own code to the start of the body. */
static void write_opening(struct writer *w, struct counted_loop *loop, struct inst *count)
{
    enum loop_test where = loop->shape.test;
    struct loop_condition test = {0};
    if (where == TEST_IN_HEADER)
        test = write_test(w, loop, count);
    loop_shape_write_merge(w, &loop->shape, loop->merge.label, loop->continuing.label);
    struct join body = join_new(w);
    if (where != TEST_IN_HEADER) {
        join_branch(w, &body);
        join_start(w, &body);
        if (where == TEST_IN_CONTINUE)
            return;
        body = join_new(w);
        test = write_test(w, loop, count);
    }
    if (where == TEST_BY_SELECTION) {
        struct join leaving = join_new(w);
        flow_open_selection(w, &body);
        go_on_or_leave(w, test, &body, &leaving);
        join_start(w, &leaving);
        join_branch(w, &loop->merge);
        w->at.nesting--;
    } else {
        go_on_or_leave(w, test, &body, &loop->merge);
    }
    join_start(w, &body);
}

void counted_loop_begin(struct writer *w, struct counted_loop *loop, struct loop_shape shape)
{
    *loop = (struct counted_loop){.shape = shape, .outside = scope_open(w)};
    bool tests_last = shape.test >= TEST_IN_CONTINUE;
    loop->tests_old_count = tests_last && one_in(w->cx, 4);
    write_inductions(w, loop);
    start_header(w, loop);
    w->at.nesting++;
    w->at.repeats *= shape.steps + 1;
    loop->merge = join_new(w);
    loop->count = offer_count(w, loop, !tests_last || loop->tests_old_count);
    w->at.is_straight = true;
    if (now_and_then(w, loop, 5))
        write_statements(w, 1);
    loop->inside = scope_open(w);
    if (shape.test == TEST_IN_ONLY_BLOCK)
        return;

    w->at.is_straight = loop->inside.at.is_straight = false;
    loop->continuing = join_new(w);
    write_opening(w, loop, loop->count.value);
    if (!tests_last)
        loop->count = offer_count(w, loop, false);
    w->at.exits.to[EXIT_BREAK] = &loop->merge;
    w->at.exits.to[EXIT_CONTINUE] = &loop->continuing;
    w->at.exits.to[EXIT_SWITCH] = NULL;
}

/* Returns the count to test. */
static struct inst *write_steps(struct writer *w, const struct counted_loop *loop)
{
    struct place *counter = &w->places.at[loop->outside.places];
    struct inst *old = read_place(w, counter);
    struct inst *count =
        build(&w->b, loop->counter.step, old->type, ID(old), ID(loop->counter.stride));
    write_place(w, counter, count);
    if (loop->second_stride) {
        struct inst *second = read_place(w, counter + 1);
        write_place(w, counter + 1, write_combined(w, second, loop->second_stride));
    }
    return loop->tests_old_count ? old : count;
}

static void write_back_edge(struct writer *w, struct counted_loop *loop, struct inst *count)
{
    struct join back = {.label = loop->header->label};
    if (loop->shape.test < TEST_IN_CONTINUE) {
        join_branch(w, &back);
    } else {
        struct loop_condition test = write_test(w, loop, count);
        if (loop->shape.test == TEST_IN_ONLY_BLOCK)
            loop_shape_write_merge(w, &loop->shape, loop->merge.label, back.label);
        go_on_or_leave(w, test, &back, &loop->merge);
    }
    for (uint32_t i = 0; i < w->places.count; i++)
        if (loop->phis[i])
            phi_add_entry(loop->phis[i], w->places.at[i].home, writer_block(w));
}

static void remove_if_idle(struct writer *w, struct inst *phi)
{
    if (phi->word_count != 4 || operand(phi, 2) != phi || one_in(w->cx, 16))
        return;
    struct inst *start = operand(phi, 0);
    /* A copy may have gone to any register or value. */
    for (uint32_t i = 0; i < w->places.count; i++)
        if (w->places.at[i].home == phi)
            w->places.at[i].home = start;
    for (uint32_t i = 0; i < w->values.count; i++)
        if (w->values.at[i].value == phi)
            w->values.at[i].value = start;
    inst_replace_uses(phi, start);
    inst_remove(w->module, phi);
}

void counted_loop_end(struct writer *w, struct counted_loop *loop)
{
    scope_close(w, loop->inside);
    if (loop->shape.test != TEST_IN_ONLY_BLOCK) {
        join_branch(w, &loop->continuing);
        join_start(w, &loop->continuing);
    }
    if (now_and_then(w, loop, 8))
        write_statements(w, 1);
    struct inst *count = write_steps(w, loop);
    if (now_and_then(w, loop, 8))
        write_statements(w, 1);
    write_back_edge(w, loop, count);

    join_start(w, &loop->merge);
    w->at = loop->outside.at;
    /* What the header computed is still there. */
    w->values.count = loop->shape.is_irregular ? loop->inside.values : loop->outside.values;
    for (uint32_t i = 0; i < loop->outside.places; i++)
        if (loop->phis[i])
            remove_if_idle(w, loop->phis[i]);
    for (uint32_t i = loop->outside.places; i < w->places.count; i++)
        if (i > loop->outside.places || now_and_then(w, loop, 2))
            observe_place(w, w->places.at[i]);
    w->places.count = loop->outside.places;
}
