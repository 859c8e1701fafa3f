#include "mutator/steps/storage/homes.h"

#include <spirv/unified1/GLSL.std.450.h>

enum {
    WORDS = 120
};

static struct place pick_target(struct writer *w, struct inst *part)
{
    if (w->places.count) {
        struct place place = w->places.at[pick_below(w->cx, w->places.count)];
        if (place_is_in_memory(&place) && !place.is_read_only &&
            type_holds(place_type(&place), part))
            return place;
    }
    struct inst *type = one_in(w->cx, 2) ? pick_type_holding(w, part) : part;
    return storage_new_place(w, type, any_value(one_in(w->cx, 2)));
}

/* A store that is no OpStore. */
static bool split_float_into_memory(struct writer *w)
{
    if (!storage_may_write(w, WORDS))
        return false;
    struct inst *type = pick_numeric_type(w, KINDS_FLOAT);
    bool is_modf = one_in(w->cx, 2);
    struct inst *part = is_modf ? type : type_of_shape(w, KIND_S32, type_lanes(type), 1);
    struct place place = pick_target(w, part);
    struct inst *pointer = write_pointer_into(w, place, part);
    if (one_in(w->cx, 3))
        observe(w, build_load(&w->b, pointer));
    struct demand exact = place.holds.is_sure ? place.holds : any_value(true);
    struct inst *value = write_value(w, type, exact, pick_below(w->cx, DEPTH_OPERATION + 1));
    struct inst *rest = write_glsl(w, is_modf ? GLSLstd450Modf : GLSLstd450Frexp, type,
                                   ARGS(ID(value), ID(pointer)));
    if (!one_in(w->cx, 3))
        observe(w, rest);
    observe_place(w, one_in(w->cx, 2) ? place : storage_seen_through(place, pointer));
    return true;
}

const struct step step_split_float_into_memory = {
    .summary = "Stores a float's whole part or exponent through the pointer of Modf or Frexp.",
    .weight = 3,
    STATEMENT(split_float_into_memory),
};
