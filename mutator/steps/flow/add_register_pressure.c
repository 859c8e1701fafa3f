#include "mutator/steps/flow/counted_loop.h"
#include "mutator/steps/writing/inputs.h"
#include "mutator/steps/writing/results.h"

extern const struct step step_add_function, step_add_loop;

enum {
    LANES = 4,
    LEAST_VECTORS = 15,
    MOST_VECTORS = 75,
    WORDS_PER_VECTOR = 30,
    STEPS = 3,
};

/* None of these loses bits, so every vector shows in the end. */
static struct inst *write_mix(struct writer *w, struct inst *a, struct inst *b)
{
    static const SpvOp ops[] = {SpvOpIAdd, SpvOpISub, SpvOpBitwiseXor};
    return build(&w->b, pick_from(w->cx, ops), a->type, ID(a), ID(b));
}

/* Each is a product with the one before, so that none is cheap to compute again. */
static void write_vectors(struct writer *w, struct inst *type, struct inst **vectors,
                          uint32_t count)
{
    struct inst *seed = write_input(w, type, any_value(true));
    struct inst *index = write_input(w, type_scalar(type), any_value(true));
    struct inst *value = build_insert(&w->b, seed, pick_below(w->cx, LANES), index);
    struct inst *factor =
        build(&w->b, SpvOpBitwiseOr, type, ID(seed), ID(constant_splat(w->module, type, 3)));
    for (uint32_t i = 0; i < count; i++)
        value = vectors[i] = i % 2 ? write_mix(w, value, seed)
                                   : build(&w->b, SpvOpIMul, type, ID(value), ID(factor));
}

/* The vectors are the loop's phis. It has no other statements, which might assign them. */
static void carry_round_loop(struct writer *w, struct inst **vectors, uint32_t count)
{
    uint32_t first = w->places.count;
    for (uint32_t i = 0; i < count; i++)
        place_add(w, (struct place){vectors[i], any_value(true)});
    struct counted_loop loop;
    struct loop_shape shape = pick_canonical_loop(w, STEPS, false);
    shape.unrolls = false;
    counted_loop_begin(w, &loop, shape);
    struct place *places = &w->places.at[first];
    for (uint32_t i = 0; i < count; i++)
        places[i].home = write_mix(w, places[i].home, places[(i + 1) % count].home);
    counted_loop_end(w, &loop);
    for (uint32_t i = 0; i < count; i++)
        vectors[i] = w->places.at[first + i].home;
    w->places.count = first;
}

static bool add_register_pressure(struct writer *w)
{
    uint32_t count = LEAST_VECTORS + pick_below(w->cx, MOST_VECTORS - LEAST_VECTORS + 1);
    /* Its loop is long, so it should run far less often than others. */
    if (w->at.statements || loop_shape_most_steps(w) < 3 * STEPS ||
        !loop_shape_may_grow(w, 1, 1, STEPS + 1, count * WORDS_PER_VECTOR))
        return false;
    struct inst *vectors[MOST_VECTORS];
    struct inst *type = type_of_shape(w, pick_kind(w, KINDS_INT), LANES, 1);
    write_vectors(w, type, vectors, count);
    if (one_in(w->cx, 3)) {
        carry_round_loop(w, vectors, count);
    } else {
        /* The words that folding needs are not the statement's to spend. */
        w->word_limit = w->module->word_count + count;
        (one_in(w->cx, 2) ? step_add_loop : step_add_function).write(w);
    }
    struct inst *sum = write_input(w, type, any_value(true));
    for (uint32_t i = count; i--;)
        sum = write_mix(w, sum, vectors[i]);
    observe(w, sum);
    return true;
}

const struct step step_add_register_pressure = {
    .summary = "Keeps more values live across a loop or a call than a device has registers.",
    .weight = 2,
    STATEMENT(add_register_pressure),
};
