#include "mutator/steps/writing/expressions.h"
#include "mutator/steps/writing/places.h"

enum {
    MOST_PLACES = 6
};

static struct place write_variable(struct writer *w)
{
    struct inst *type = pick_type(w);
    struct inst *whole = one_in(w->cx, 2) ? pick_type_holding(w, type) : NULL;
    type = whole ? whole : type;
    struct demand holds = any_value(one_in(w->cx, 2));
    /* An initializer must be declared before its variable. */
    struct inst *start = one_in(w->cx, 3) ? pick_literal(w, type, holds) : NULL;
    struct inst *variable = pick_new_variable(w->cx, &w->b, type);
    if (start)
        inst_rewrite(w->module, variable, SpvOpVariable,
                     ARGS(LITERAL(variable->words[0]), ID(start)));
    else
        build_store(&w->b, variable,
                    write_value(w, type, holds, pick_below(w->cx, DEPTH_OPERATION + 1)));
    return (struct place){variable, holds};
}

static bool add_variables(struct writer *w)
{
    if (w->places.count >= MOST_PLACES)
        return false;
    struct writer_scope scope = scope_open(w);
    do
        place_add(w, write_variable(w));
    while (w->places.count < scope.places + 2 && writer_has_room(w) && one_in(w->cx, 2));
    /* However much the declarations took, a variable that is never assigned is of little use. */
    writer_may_grow(w, 1, (struct growth){.words = w->at.statements ? 0 : 100});
    write_statements(w, 1 + pick_below(w->cx, 5));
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
