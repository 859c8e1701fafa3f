#include "mutator/steps/writing/expressions.h"

static bool add_computation(struct writer *w)
{
    do
        write_computation(w);
    while (writer_has_room(w) && !w->at.statements && !one_in(w->cx, 3));
    return true;
}

const struct step step_add_computation = {
    .summary = "Computes chains of operations on inputs, constants and nearby values.",
    .weight = 60,
    STATEMENT(add_computation),
};
