#include "mutator/steps/flow/branches.h"

enum {
    MOST_ARMS = 5,
    MOST_CASES = 2 * MOST_ARMS + 1,
    CASE_SPAN = 16, /* a power of two above MOST_CASES, so that an odd stride repeats no case */
};

/* Most have a narrow range, so that cases are hit. */
static struct scoped_value write_selector(struct writer *w, bool may_part)
{
    struct scoped_value selector = {0};
    if (one_in(w->cx, 2))
        selector = flow_pick_decider(w, SpvOpTypeInt);
    if (selector.value)
        return selector;
    struct inst *type = type_of_kind(w, pick_kind(w, KINDS_INT));
    uint64_t first = one_in(w->cx, 2) ? 0 : pick_integer(w->cx, type_width(type)) - 1;
    selector.known =
        one_in(w->cx, 8) ? any_value(true) : integer_within(first, one_in(w->cx, 2) ? 3 : 7);
    selector.known.is_uniform = !may_part;
    uint32_t depth = one_in(w->cx, 16) ? DEPTH_LEAF : DEPTH_OPAQUE + pick_below(w->cx, 2);
    selector.value = write_value(w, type, selector.known, depth);
    return selector;
}

struct cases {
    struct args args;
    uint64_t first;
    uint32_t count, stride;
};

static void add_case(struct writer *w, struct cases *cases, struct join *target)
{
    struct inst *type = cases->args.at[0].value->type;
    uint32_t width = type_width(type);
    uint64_t bits = (cases->first + cases->count++ * cases->stride % CASE_SPAN) & low_bits(width);
    if (type->words[1] && bits >> (width - 1))
        bits |= ~low_bits(width);
    args_add(&cases->args, LITERAL(bits));
    if (width == 64)
        args_add(&cases->args, LITERAL(bits >> 32));
    args_add(&cases->args, ID(join_arrive(w, target)));
}

/* The cases are listed in the order of their arms, so each may fall through to the next. */
static void write_cases(struct writer *w, struct scoped_value selector, struct join *arms,
                        uint32_t count, struct join *merge)
{
    static const uint8_t strides[] = {1, 1, 1, 3, 7, CASE_SPAN - 1};
    struct cases cases = {.args = args_new(w->module, 2 + 3 * MOST_CASES),
                          .first = selector.known.range.first,
                          .stride = pick_from(w->cx, strides)};
    struct join *by_default = one_in(w->cx, 4) ? merge : &arms[pick_below(w->cx, count)];
    args_add(&cases.args, ID(selector.value));
    args_add(&cases.args, ID(join_arrive(w, by_default)));
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t labels = one_in(w->cx, 4) + (uint32_t)(&arms[i] != by_default); labels--;)
            add_case(w, &cases, &arms[i]);
    if (one_in(w->cx, 6))
        add_case(w, &cases, merge);
    writer_end_block(w, SpvOpSwitch, cases.args);
}

static bool add_switch(struct writer *w)
{
    uint32_t count = 1 + pick_below(w->cx, MOST_ARMS);
    if (!flow_may_branch(w, count + 1))
        return false;
    struct writer_scope scope = registers_open(w);
    struct scoped_value selector = write_selector(w, flow_pick_divergence(w));
    writer_make_room(w, 40 * count);
    struct join merge = join_new(w);
    struct join arms[MOST_ARMS];
    for (uint32_t i = 0; i < count; i++)
        arms[i] = join_new(w);
    flow_open_selection(w, &merge);
    write_cases(w, selector, arms, count, &merge);

    w->at.exits.to[EXIT_SWITCH] = &merge;
    for (uint32_t i = 0; i < count; i++) {
        bool is_last = i + 1 == count;
        struct join *next = !is_last && one_in(w->cx, 3) ? &arms[i + 1] : &merge;
        flow_write_arm(w, &arms[i], next, !is_last || merge.arrivals.count);
    }
    join_start(w, &merge);
    w->at = scope.at;
    registers_close(w, scope);
    return true;
}

const struct step step_add_switch = {
    .summary = "Adds a switch, with shared cases, fall-through and a default anywhere.",
    .weight = 10,
    STATEMENT(add_switch),
};
