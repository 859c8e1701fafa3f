#include "mutator/steps/flow/branches.h"

#include "mutator/edit/calls.h"

enum {
    MOST_LOOKS = 48,
    NARROW_SPAN = 64,
    MOST_NESTING = 6,
};

bool flow_pick_divergence(struct writer *w)
{
    bool may_part = w->at.may_diverge || one_in(w->cx, 2);
    w->at.may_diverge = may_part && !writer_is_alone(w);
    return may_part;
}

static bool must_be_uniform(const struct writer *w)
{
    return !w->at.may_diverge && !writer_is_alone(w);
}

struct scoped_value flow_pick_decider(struct writer *w, SpvOp op)
{
    for (uint32_t i = w->values.count; i-- && i + MOST_LOOKS > w->values.count;) {
        struct scoped_value scoped = w->values.at[i];
        if (scoped.value->type->op == op && scoped.known.is_sure &&
            scoped.known.is_uniform >= must_be_uniform(w) &&
            (op != SpvOpTypeInt || scoped.known.range.span < NARROW_SPAN) && !one_in(w->cx, 4))
            return scoped;
    }
    return (struct scoped_value){0};
}

struct inst *flow_write_comparison(struct writer *w, struct scoped_value scoped)
{
    struct range_of_integers range = scoped.known.range;
    struct inst *pivot = constant_splat(w->module, scoped.value->type,
                                        range.first + pick_below(w->cx, (uint32_t)range.span + 1));
    SpvOp op = SpvOpIEqual + pick_below(w->cx, SpvOpSLessThanEqual - SpvOpIEqual + 1);
    struct args sides =
        one_in(w->cx, 4) ? ARGS(ID(pivot), ID(scoped.value)) : ARGS(ID(scoped.value), ID(pivot));
    return build_args(&w->b, op, type_bool(w->module), sides);
}

/* Often one that a loop can be unswitched on, or that holds for only some of its trips. */
static struct inst *write_branch_condition(struct writer *w)
{
    if (one_in(w->cx, 16))
        return constant_bool(w->module, one_in(w->cx, 2));
    struct scoped_value scoped = {0};
    if (one_in(w->cx, 2))
        scoped = flow_pick_decider(w, SpvOpTypeBool);
    if (scoped.value)
        return scoped.value;
    if (!one_in(w->cx, 3))
        scoped = flow_pick_decider(w, SpvOpTypeInt);
    return scoped.value ? flow_write_comparison(w, scoped) : write_condition(w, must_be_uniform(w));
}

void flow_open_selection(struct writer *w, const struct join *merge)
{
    static const uint32_t controls[] = {0, 0, 0, SpvSelectionControlFlattenMask,
                                        SpvSelectionControlDontFlattenMask};
    writer_end_block(w, SpvOpSelectionMerge,
                     ARGS(ID(merge->label), LITERAL(pick_from(w->cx, controls))));
    w->at.nesting++;
}

void flow_write_return(struct writer *w)
{
    struct inst *type = w->at.exits.result_type;
    uint32_t depth = pick_below(w->cx, DEPTH_OPERATION + 2);
    build_return(&w->b, type ? write_value(w, type, w->at.exits.result, depth) : NULL);
}

/* EXIT_KINDS if there is none. */
static enum exit_kind pick_exit(struct writer *w)
{
    enum exit_kind picked = EXIT_KINDS;
    for (uint32_t kind = 0, seen = 0; kind < EXIT_KINDS; kind++) {
        const struct join *target = w->at.exits.to[kind];
        if (target && target->may_diverge >= w->at.may_diverge && one_in(w->cx, ++seen))
            picked = kind;
    }
    return picked;
}

static void write_exit(struct writer *w, enum exit_kind kind)
{
    if (kind == EXIT_RETURN)
        flow_write_return(w);
    else
        join_branch(w, w->at.exits.to[kind]);
}

void flow_write_arm(struct writer *w, const struct join *arm, struct join *next, bool may_jump)
{
    static const uint8_t counts[] = {0, 1, 1, 1, 1, 1, 2, 3};
    struct writer_scope scope = scope_open(w);
    join_start(w, arm);
    uint32_t count = pick_from(w->cx, counts);
    /* Even with no room, a new value for a register is cheap, and tells the arms apart. */
    if (count && !writer_has_room(w) && w->places.count)
        write_assignment(w);
    write_jumping_statements(w, count);
    enum exit_kind kind = may_jump && one_in(w->cx, 4) ? pick_exit(w) : EXIT_KINDS;
    if (kind == EXIT_KINDS)
        join_branch(w, next);
    else
        write_exit(w, kind);
    scope_close(w, scope);
}

bool flow_may_branch(struct writer *w, uint32_t blocks)
{
    return w->at.nesting < MOST_NESTING &&
           writer_may_grow(w, 1, (struct growth){.blocks = blocks, .nesting = 1});
}

static void choose_either_way(struct writer *w, struct inst *condition, struct join *one,
                              struct join *other)
{
    bool swaps = one_in(w->cx, 3);
    join_choose(w, condition, swaps ? other : one, swaps ? one : other);
}

bool flow_write_if_before(struct writer *w, struct inst *condition, struct join *merge)
{
    if (!flow_may_branch(w, 3))
        return false;
    struct position at = w->at;
    flow_pick_divergence(w);
    condition = condition ? condition : write_branch_condition(w);
    *merge = join_new(w);
    struct join then = join_new(w);
    bool has_else = one_in(w->cx, 2);
    struct join otherwise = has_else ? join_new(w) : *merge;
    flow_open_selection(w, merge);
    choose_either_way(w, condition, &then, has_else ? &otherwise : merge);
    flow_write_arm(w, &then, merge, true);
    if (has_else)
        flow_write_arm(w, &otherwise, merge, merge->arrivals.count != 0);
    w->at = at;
    return true;
}

bool flow_write_if(struct writer *w, struct inst *condition)
{
    struct join merge;
    if (!flow_write_if_before(w, condition, &merge))
        return false;
    join_start(w, &merge);
    return true;
}

bool flow_write_jump(struct writer *w)
{
    enum exit_kind kind = pick_exit(w);
    if (kind == EXIT_KINDS || !flow_may_branch(w, 3))
        return false;
    struct inst *condition = write_branch_condition(w);
    struct join next = join_new(w);
    struct writer_scope scope = scope_open(w);
    if (kind != EXIT_RETURN && one_in(w->cx, 3)) {
        choose_either_way(w, condition, w->at.exits.to[kind], &next);
    } else {
        struct join then = join_new(w);
        flow_open_selection(w, &next);
        choose_either_way(w, condition, &then, &next);
        join_start(w, &then);
        write_statements(w, pick_below(w->cx, 2));
        write_exit(w, kind);
    }
    scope_close(w, scope);
    join_start(w, &next);
    return true;
}

void flow_write_body(struct writer *w)
{
    for (uint32_t count = 1 + pick_below(w->cx, 3); count && writer_has_room(w); count--) {
        uint32_t form = pick_below(w->cx, 8);
        if (form < 2 && flow_write_if(w, NULL))
            continue;
        if (form == 2 || form == 3)
            flow_write_jump(w);
        write_jumping_statements(w, 1);
    }
}
