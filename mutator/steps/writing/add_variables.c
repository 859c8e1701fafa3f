#include "mutator/steps/writing/expressions.h"
#include "mutator/steps/writing/places.h"

enum {
    MOST_PLACES = 6
};

static struct place write_any_variable(struct writer *w)
{
    struct inst *type = pick_type(w);
    struct inst *whole = one_in(w->cx, 2) ? pick_type_holding(w, type) : NULL;
    return write_variable(w, whole ? whole : type, any_value(one_in(w->cx, 2)));
}

static bool add_variables(struct writer *w)
{
    if (w->places.count >= MOST_PLACES)
        return false;
    struct writer_scope scope = scope_open(w);
    do
        place_add(w, write_any_variable(w));
    while (w->places.count < scope.places + 2 && writer_has_room(w) && one_in(w->cx, 2));
    /* However much the declarations took, a variable that is never assigned is of little use. */
    writer_make_room(w, 100);
    write_jumping_statements(w, 1 + pick_below(w->cx, 5));
    for (uint32_t i = scope.places; i < w->places.count; i++)
        observe_place(w, w->places.at[i]);
    w->places.count = scope.places;
    return true;
}

const struct step step_add_variables = {
    .summary = "Adds local or private variables, and statements that assign and read their parts.",
    .weight = 20,
    STATEMENT(add_variables),
};
