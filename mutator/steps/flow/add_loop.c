#include "mutator/steps/flow/counted_loop.h"
#include "mutator/steps/writing/results.h"

static bool add_loop(struct writer *w)
{
    static const uint8_t counts[] = {0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 8, 11, 16, 24};
    uint32_t most = loop_shape_most_steps(w);
    uint32_t steps = pick_from(w->cx, counts);
    steps = steps < most ? steps : most;
    if (!most || !loop_shape_may_grow(w, 1, 1, steps + 1, 0))
        return false;
    struct writer_scope scope = registers_open(w);
    struct inst *invariant = one_in(w->cx, 3) ? write_condition(w, true) : NULL;
    struct loop_shape shape = one_in(w->cx, 3) ? pick_canonical_loop(w, steps, one_in(w->cx, 2))
                                               : pick_irregular_loop(w, steps);
    struct counted_loop loop;
    counted_loop_begin(w, &loop, shape);
    writer_make_room(w, 150);
    /* These are what a loop is unswitched on, and peeled for. */
    if (invariant)
        flow_write_if(w, invariant);
    if (!shape.is_irregular && steps > 1 && !one_in(w->cx, 3))
        flow_write_if(w, flow_write_comparison(w, loop.count));
    flow_write_body(w);
    /* Whatever the body does, the trips should show. */
    if (!w->places.at[0].is_read_only && one_in(w->cx, 2))
        write_assignment(w);
    else if (one_in(w->cx, 2))
        observe(w, loop.count.value);
    counted_loop_end(w, &loop);
    if (one_in(w->cx, 4))
        write_jumping_statements(w, 1);
    registers_close(w, scope);
    return true;
}

const struct step step_add_loop = {
    .summary = "Adds a counted loop of any form, with statements inside.",
    .weight = 30,
    STATEMENT(add_loop),
};
