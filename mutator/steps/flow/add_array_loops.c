#include "mutator/steps/flow/counted_loop.h"
#include "mutator/steps/writing/results.h"

enum {
    MOST_ARRAYS = 3,
    MOST_LOOPS = 3,
    MOST_RANK = 2,
    LEAST_LENGTH = 3,
    MOST_LENGTH = 12,
    MOST_SIDE = 4, /* of an array of arrays */
    WORDS = 400,
};

/* Arrays of one type, and the loops that are open over them. */
struct sweep {
    struct place arrays[MOST_ARRAYS];
    struct inst *element;
    uint32_t count, rank, length;
    bool is_aligned; /* most subscripts are bare counters, so that most loops may be fused */
    bool is_coupled; /* subscripts mix counters, and an offset that is only known at run time */
    struct scoped_value offset;
    struct counted_loop loops[MOST_RANK];
};

/* Just the first, if the sum would have more than `length` values. */
static struct scoped_value write_sum(struct writer *w, struct scoped_value first,
                                     struct scoped_value second, uint32_t length)
{
    struct range_of_integers *range = &first.known.range;
    if (range->span >= length || second.known.range.span >= length - range->span)
        return first;
    first.value = build(&w->b, SpvOpIAdd, first.value->type, ID(first.value), ID(second.value));
    range->first += second.known.range.first;
    range->span += second.known.range.span;
    return first;
}

static struct inst *write_subscript(struct writer *w, const struct sweep *sweep, uint32_t dimension)
{
    uint32_t loop =
        one_in(w->cx, sweep->is_coupled ? 1 : 5) ? pick_below(w->cx, sweep->rank) : dimension;
    struct scoped_value count = sweep->loops[loop].count;
    if (sweep->is_aligned && !one_in(w->cx, 6))
        return count.value;
    if (sweep->is_coupled && one_in(w->cx, 2))
        count = write_sum(w, count,
                          sweep->rank > 1 && !one_in(w->cx, 3) ? sweep->loops[!loop].count
                                                               : sweep->offset,
                          sweep->length);
    if (count.known.range.span < sweep->length && !one_in(w->cx, 10))
        return write_affine_index(w, count, sweep->length);
    return constant_splat(w->module, count.value->type, pick_below(w->cx, sweep->length));
}

/* With `is_exact`, the subscripts are the counters themselves. */
static struct inst *write_element(struct writer *w, const struct sweep *sweep, uint32_t array,
                                  bool is_exact)
{
    struct inst *variable = sweep->arrays[array].home;
    struct args chain = args_new(w->module, 1 + MOST_RANK);
    args_add(&chain, ID(variable));
    for (uint32_t i = 0; i < sweep->rank; i++)
        args_add(&chain, ID(is_exact ? sweep->loops[i].count.value : write_subscript(w, sweep, i)));
    return build_args(&w->b, SpvOpAccessChain,
                      type_pointer(w->module, variable->words[0], sweep->element), chain);
}

/* It shares no value with another, so that a compiler may part them. */
static void write_group(struct writer *w, const struct sweep *sweep)
{
    uint32_t target = pick_below(w->cx, sweep->count);
    uint32_t source = one_in(w->cx, 2) ? target : pick_below(w->cx, sweep->count);
    struct inst *value = build_load(&w->b, write_element(w, sweep, source, false));
    struct inst *count = sweep->loops[sweep->rank - 1].count.value;
    struct inst *other = NULL;
    if (one_in(w->cx, 3))
        other = build_load(&w->b, write_element(w, sweep, pick_below(w->cx, sweep->count), false));
    else if (count->type == sweep->element && one_in(w->cx, 2))
        other = count;
    else if (source == target || one_in(w->cx, 2))
        other = pick_literal(w, sweep->element, sweep->arrays[0].holds);
    value = other ? write_combined(w, value, other) : value;
    build_store(&w->b, write_element(w, sweep, target, false), value);
}

static void end_loops(struct writer *w, struct sweep *sweep)
{
    for (uint32_t i = sweep->rank; i--;)
        counted_loop_end(w, &sweep->loops[i]);
}

static void write_neighbours(struct writer *w, struct sweep *sweep)
{
    struct loop_shape shapes[MOST_RANK];
    uint32_t loops = one_in(w->cx, 4) ? 1 : MOST_LOOPS - !one_in(w->cx, 4);
    for (uint32_t n = 0; n < loops && (n < 2 || writer_has_room(w)); n++) {
        for (uint32_t i = 0; i < sweep->rank; i++) {
            if (!n || one_in(w->cx, 5)) {
                uint32_t steps = 2 + pick_below(w->cx, sweep->is_coupled ? sweep->length / 2
                                                                         : sweep->length - 1);
                shapes[i] = pick_canonical_loop(w, steps, sweep->is_aligned || one_in(w->cx, 2));
            }
            counted_loop_begin(w, &sweep->loops[i], shapes[i]);
        }
        uint32_t groups = 1 + pick_below(w->cx, 3);
        do
            write_group(w, sweep);
        while (--groups && writer_has_room(w));
        if (one_in(w->cx, 5))
            flow_write_body(w);
        end_loops(w, sweep);
    }
}

/* A checksum shows every element, in fewer words than observing each would take. */
static void observe_arrays(struct writer *w, struct sweep *sweep)
{
    uint32_t sum = w->places.count;
    place_add(w, (struct place){constant_null(w->module, sweep->element), sweep->arrays[0].holds});
    for (uint32_t i = 0; i < sweep->rank; i++)
        counted_loop_begin(w, &sweep->loops[i], pick_canonical_loop(w, sweep->length, true));
    for (uint32_t i = 0; i < sweep->count; i++) {
        struct inst *value = build_load(&w->b, write_element(w, sweep, i, true));
        w->places.at[sum].home = build_mixed(&w->b, w->places.at[sum].home, value);
    }
    end_loops(w, sweep);
    observe(w, w->places.at[sum].home);
}

/* Elements that all differ, so that a wrong subscript shows. */
static struct inst *declare_contents(struct writer *w, struct inst *type, uint32_t *next)
{
    if (type->op != SpvOpTypeArray)
        return type_is_made_of(type, SpvOpTypeInt) ? constant_splat(w->module, type, ++*next)
                                                   : constant_float(w->module, type, ++*next);
    uint32_t count = type_member_count(type);
    struct args members = args_new(w->module, count);
    for (uint32_t i = 0; i < count; i++)
        args_add(&members, ID(declare_contents(w, type_member(type, i), next)));
    return intern(w->module, SpvOpConstantComposite, type, members);
}

static void write_arrays(struct writer *w, struct sweep *sweep)
{
    bool is_float = one_in(w->cx, 6);
    sweep->element = one_in(w->cx, 4) ? pick_numeric_type(w, is_float ? KINDS_FLOAT : KINDS_INT)
                                      : type_of_kind(w, is_float ? KIND_F32 : KIND_S32);
    struct inst *type = sweep->element;
    struct inst *length = constant_uint32(w->module, sweep->length);
    for (uint32_t i = 0; i < sweep->rank; i++)
        type = intern(w->module, SpvOpTypeArray, NULL, ARGS(ID(type), ID(length)));
    for (uint32_t i = 0; i < sweep->count; i++) {
        struct inst *contents = declare_contents(w, type, &(uint32_t){i});
        struct inst *variable = pick_new_variable(w->cx, &w->b, type);
        build_store(&w->b, variable, contents);
        sweep->arrays[i] = (struct place){variable, any_value(!is_float)};
        place_add(w, sweep->arrays[i]);
    }
}

static bool add_array_loops(struct writer *w)
{
    uint32_t most = loop_shape_most_steps(w);
    if (most < LEAST_LENGTH || w->at.statements > 1)
        return false;
    struct sweep sweep = {.count = 1 + pick_below(w->cx, MOST_ARRAYS)};
    sweep.rank = most >= (MOST_SIDE + 1) * (MOST_SIDE + 1) - 1 && one_in(w->cx, 3) ? 2 : 1;
    sweep.is_aligned = one_in(w->cx, 3);
    sweep.is_coupled = !sweep.is_aligned && one_in(w->cx, 2);
    uint32_t longest = sweep.rank > 1 ? MOST_SIDE : most < MOST_LENGTH ? most : MOST_LENGTH;
    sweep.length = LEAST_LENGTH + pick_below(w->cx, longest - LEAST_LENGTH + 1);
    uint32_t repeats = (sweep.length + 1) * (sweep.rank > 1 ? sweep.length + 1 : 1);
    if (!loop_shape_may_grow(w, (MOST_LOOPS + 1) * sweep.rank, sweep.rank, repeats, WORDS))
        return false;
    struct writer_scope scope = scope_open(w);
    write_arrays(w, &sweep);
    sweep.offset.known = integer_within(0, 1);
    if (sweep.is_coupled)
        sweep.offset.value =
            write_value(w, type_of_kind(w, KIND_S32), sweep.offset.known, DEPTH_OPAQUE);
    write_neighbours(w, &sweep);
    observe_arrays(w, &sweep);
    scope_close(w, scope);
    return true;
}

const struct step step_add_array_loops = {
    .summary = "Adds neighbouring and nested loops that read and write overlapping arrays.",
    .weight = 20,
    STATEMENT(add_array_loops),
};
