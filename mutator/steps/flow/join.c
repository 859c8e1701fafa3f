#include "mutator/steps/flow/join.h"

enum {
    ENOUGH_PLACES = 6
};

struct join join_new(struct writer *w)
{
    return (struct join){writer_new_label(w), w->places.count, w->at.may_diverge};
}

struct inst *join_arrive(struct writer *w, struct join *join)
{
    struct arrival arrival = {writer_block(w),
                              arena_array(w->module->scratch, struct inst *, join->places + 1)};
    for (uint32_t i = 0; i < join->places; i++)
        arrival.homes[i] = w->places.at[i].home;
    uint32_t count = join->arrivals.count;
    if (!count || join->arrivals.at[count - 1].source != arrival.source)
        list_push(w->module->scratch, &join->arrivals, arrival);
    return join->label;
}

void join_branch(struct writer *w, struct join *join)
{
    writer_end_block(w, SpvOpBranch, ARGS(ID(join_arrive(w, join))));
}

void join_choose(struct writer *w, struct inst *condition, struct join *if_true,
                 struct join *if_false)
{
    join_arrive(w, if_true);
    join_arrive(w, if_false);
    writer_end_block(w, SpvOpBranchConditional,
                     ARGS(ID(condition), ID(if_true->label), ID(if_false->label)));
}

void join_build_phi(struct writer *w, const struct join *join, uint32_t place)
{
    struct args entries = args_new(w->module, 2 * join->arrivals.count);
    for (uint32_t i = 0; i < join->arrivals.count; i++) {
        args_add(&entries, ID(join->arrivals.at[i].homes[place]));
        args_add(&entries, ID(join->arrivals.at[i].source->label));
    }
    struct inst **home = &w->places.at[place].home;
    *home = build_args(&w->b, SpvOpPhi, (*home)->type, entries);
}

struct block *join_start(struct writer *w, const struct join *join)
{
    struct block *block = writer_start_block(w, join->label);
    for (uint32_t place = 0; place < join->places; place++) {
        struct inst *first = w->places.at[place].home = join->arrivals.at[0].homes[place];
        bool differs = false;
        for (uint32_t i = 1; i < join->arrivals.count; i++)
            differs |= join->arrivals.at[i].homes[place] != first;
        if (differs)
            join_build_phi(w, join, place);
    }
    return block;
}

struct writer_scope registers_open(struct writer *w)
{
    struct writer_scope scope = scope_open(w);
    uint32_t count = pick_below(w->cx, 2) + (!w->places.count && !one_in(w->cx, 8));
    for (; count && w->places.count < ENOUGH_PLACES && writer_has_room(w); count--) {
        struct inst *type = one_in(w->cx, 2) ? pick_type(w) : pick_numeric_type(w, KINDS_INT);
        struct demand holds = any_value(!one_in(w->cx, 3));
        struct place place = {.holds = holds};
        if (one_in(w->cx, 5))
            place = write_variable(w, type, holds);
        else
            place.home = write_value(w, type, holds, pick_below(w->cx, DEPTH_OPERATION));
        place_add(w, place);
    }
    return scope;
}

void registers_close(struct writer *w, struct writer_scope scope)
{
    for (uint32_t i = scope.places; i < w->places.count; i++)
        observe_place(w, w->places.at[i]);
    scope_close(w, scope);
}
