#include "mutator/steps/storage/homes.h"

enum {
    MOST_INSERTS = 3,
    WORDS = 160
};

/* The other members are undefined, or written and never read. */
static bool use_some_parts(struct writer *w)
{
    if (!storage_may_write(w, WORDS))
        return false;
    struct inst *type =
        one_in(w->cx, 4) ? type_of_shape(w, KIND_F32, 4, 1) : storage_pick_aggregate(w);
    uint32_t count = type_member_count(type);
    uint32_t live = pick_below(w->cx, count);
    struct demand holds = any_value(one_in(w->cx, 2));
    struct inst *variable = storage_new_variable(w, type, NULL);
    struct place part = {storage_point_to_member(w, variable, live), holds};
    storage_fill(w, part);
    if (one_in(w->cx, 2))
        storage_fill(
            w, (struct place){storage_point_to_member(w, variable, (live + 1) % count), holds});

    uint32_t places = w->places.count;
    place_add(w, part);
    write_statements(w, pick_below(w->cx, 2));
    struct inst *whole = build_load(&w->b, variable);
    for (uint32_t inserts = pick_below(w->cx, MOST_INSERTS + 1); inserts--;) {
        uint32_t index = pick_below(w->cx, count);
        whole = build_insert(&w->b, whole, index,
                             write_value(w, type_member(type, index), holds, one_in(w->cx, 2)));
    }
    w->places.count = places;
    if (one_in(w->cx, 3)) {
        build_store(&w->b, variable, whole);
        observe_place(w, part);
    } else {
        observe(w, build_extract(&w->b, whole, live));
    }
    return true;
}

const struct step step_use_some_parts = {
    .summary = "Adds a variable that is moved whole, though only one member is ever read.",
    .weight = 6,
    STATEMENT(use_some_parts),
};
