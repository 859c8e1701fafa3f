#include "mutator/steps/flow/branches.h"

static bool add_branch(struct writer *w)
{
    if (one_in(w->cx, 4) && flow_write_jump(w))
        return true;
    if (!flow_may_branch(w, 3))
        return false;
    struct writer_scope scope = registers_open(w);
    writer_make_room(w, 90);
    /* Should the registers have used up the budget, they are still a change. */
    flow_write_if(w, NULL);
    registers_close(w, scope);
    return true;
}

const struct step step_add_branch = {
    .summary = "Adds an if, with or without an else, or a break, continue or return.",
    .weight = 20,
    STATEMENT(add_branch),
};
