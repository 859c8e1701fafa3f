#include "mutator/steps/constants/expressions.h"
#include "mutator/steps/storage/uses.h"

enum {
    MOST_SCALARS = 2048, /* that all runs together must clear */
    WORDS = 240
};

/* At least `least`, whatever value a pipeline gives. */
static struct inst *write_special_length(struct writer *w, uint32_t least)
{
    struct module *module = w->module;
    struct inst *type = type_of_kind(w, pick_kind(w, KINDS_WORD));
    struct inst *bound = constant_splat(module, type, least);
    if (one_in(w->cx, 3))
        return specialize_literal(w, bound, integer_within(least, 0));
    struct inst *usual = constant_splat(module, type, pick_below(w->cx, 8));
    struct inst *given = specialize_literal(w, usual, any_value(true));
    struct inst *mask = constant_splat(module, type, 3);
    struct inst *more = declare_spec_op(module, SpvOpBitwiseAnd, type, ARGS(ID(given), ID(mask)));
    return declare_spec_op(module, SpvOpIAdd, type, ARGS(ID(more), ID(bound)));
}

static void fill_surely_present(struct writer *w, struct place place, struct inst *array)
{
    for (uint32_t i = 0; i < place.least_length; i++)
        storage_fill(w, storage_seen_through(place, storage_point_to_member(w, array, i)));
    if (array != place.home)
        storage_fill(w, storage_seen_through(place, storage_point_to_member(w, place.home, 1)));
}

static bool add_array(struct writer *w)
{
    if (!storage_may_write(w, WORDS))
        return false;
    struct module *module = w->module;
    struct inst *element =
        one_in(w->cx, 6) ? storage_pick_aggregate(w) : pick_numeric_type(w, KINDS_ALL);
    bool is_special = one_in(w->cx, 2);
    /* Compilers keep an array in registers, or split it up, only below some length. */
    uint32_t least = is_special ? 1 + pick_below(w->cx, 4) : 8U << pick_below(w->cx, 5);
    least += pick_below(w->cx, 2);
    while (least > 2 && least * element->plain_size * writer_runs(w) > MOST_SCALARS)
        least /= 2;
    struct inst *length =
        is_special ? write_special_length(w, least) : constant_uint32(module, least);
    struct inst *type = intern(module, SpvOpTypeArray, NULL, ARGS(ID(element), ID(length)));
    if (one_in(w->cx, 4))
        type = intern(module, SpvOpTypeStruct, NULL, ARGS(ID(type), ID(element)));
    struct place place = {.holds = any_value(one_in(w->cx, 2)), .least_length = least};
    /* Translators to other languages cannot spell a null of unknown length. */
    bool starts_null = !is_special || (w->cx->profile->allows_unlisted && one_in(w->cx, 3));
    place.home = storage_new_variable(w, type, starts_null ? constant_null(module, type) : NULL);
    struct inst *array =
        type->op == SpvOpTypeStruct ? storage_point_to_member(w, place.home, 0) : place.home;
    if (!starts_null)
        fill_surely_present(w, place, array);
    struct inst *index = is_special && one_in(w->cx, 2)
                             ? write_pure(w, SpvOpISub, length->type,
                                          ARGS(ID(length), ID(constant_uint32(module, 1))))
                             : write_index(w, least);
    struct place written = storage_seen_through(place, storage_point_to(w, array, index, element));
    storage_fill(w, written);
    if (is_special && one_in(w->cx, 4)) {
        struct inst *whole = build_load(&w->b, place.home);
        place.home = storage_new_variable(w, type, NULL);
        build_store(&w->b, place.home, whole);
    }
    storage_use(w, place);
    observe_place(w, written);
    return true;
}

const struct step step_add_array = {
    .summary = "Adds a long array, or one whose length is specialized, and indexes it.",
    .weight = 7,
    STATEMENT(add_array),
};
