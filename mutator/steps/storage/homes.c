#include "mutator/steps/storage/homes.h"

#include "mutator/steps/memory/workgroup.h"

enum {
    MOST_RUNS = 256,
    MOST_SIZE = 24, /* scalars and composites */
    MOST_MEMBERS = 4,
    THEME_ONE_IN = 5,
    STEP_ONE_IN = 16,
};

bool storage_may_write(struct writer *w, uint32_t words)
{
    uint32_t limit = w->word_limit;
    if (writer_runs(w) > MOST_RUNS || !writer_may_grow(w, 1, (struct growth){.words = words}))
        return false;
    w->word_limit = limit + (w->at.statements ? 0 : words / 2);
    return true;
}

static struct inst *pick_aggregate_of(struct writer *w, struct inst *member)
{
    uint32_t most = MOST_SIZE / member->plain_size;
    uint32_t count = 2 + pick_below(w->cx, MOST_MEMBERS - 1);
    count = count < most ? count : most;
    if (one_in(w->cx, 2))
        return intern(w->module, SpvOpTypeArray, NULL,
                      ARGS(ID(member), ID(constant_uint32(w->module, count))));
    struct args members = args_new(w->module, count);
    uint32_t own = pick_below(w->cx, count);
    for (uint32_t i = 0; i < count; i++)
        args_add(&members,
                 ID(i == own || one_in(w->cx, 2) ? member : pick_numeric_type(w, KINDS_ALL)));
    return intern(w->module, SpvOpTypeStruct, NULL, members);
}

struct inst *storage_pick_aggregate(struct writer *w)
{
    struct inst *type = pick_numeric_type(w, KINDS_ALL);
    if (type_is_vector(type) && type_is_made_of(type, SpvOpTypeFloat) && one_in(w->cx, 4))
        type = type_of_shape(w, kind_of(type_scalar(type)), type_lanes(type), 2);
    do
        type = pick_aggregate_of(w, type);
    while (2 * type->plain_size <= MOST_SIZE && one_in(w->cx, 2));
    return type;
}

struct inst *storage_new_variable(struct writer *w, struct inst *type, struct inst *initializer)
{
    struct inst *variable = pick_new_variable(w->cx, &w->b, type);
    if (initializer)
        inst_rewrite(w->module, variable, SpvOpVariable,
                     ARGS(LITERAL(variable->words[0]), ID(initializer)));
    return variable;
}

void storage_fill(struct writer *w, struct place place)
{
    uint32_t depth = pick_below(w->cx, DEPTH_OPERATION + 1);
    build_store(&w->b, place.home, write_value(w, place_type(&place), place.holds, depth));
}

struct place storage_new_place(struct writer *w, struct inst *type, struct demand holds)
{
    struct place place = {one_in(w->cx, 5) ? workgroup_try_slot(w->cx, &w->b, type) : NULL, holds};
    if (!place.home)
        return write_variable(w, type, holds);
    storage_fill(w, place);
    return place;
}

struct inst *storage_pick_part(struct writer *w, struct place place, inst_test *test)
{
    struct inst *found = NULL;
    for (struct inst *type = place_type(&place); type;
         type = type_member(type, pick_below(w->cx, place_length_of(&place, type))))
        if (test(type) && (!found || one_in(w->cx, 2)))
            found = type;
    return found;
}

struct place storage_pick_place(struct writer *w, inst_test *part_test, bool must_be_writable)
{
    if (w->places.count && !one_in(w->cx, 4)) {
        struct place place = w->places.at[pick_below(w->cx, w->places.count)];
        if (place_is_in_memory(&place) && !(must_be_writable && place.is_read_only) &&
            storage_pick_part(w, place, part_test))
            return place;
    }
    struct inst *type = storage_pick_aggregate(w);
    return storage_new_place(w, type, any_value(one_in(w->cx, 2)));
}

struct inst *storage_point_to(struct writer *w, struct inst *base, struct inst *index,
                              struct inst *member)
{
    struct inst *type = type_pointer(w->module, base->type->words[0], member);
    return build(&w->b, SpvOpAccessChain, type, ID(base), ID(index));
}

bool storage_wants(struct writer *w, struct requirement requirement)
{
    struct random theme = {w->cx->theme + requirement.capability};
    bool is_chosen =
        w->cx->theme ? !random_below(&theme, THEME_ONE_IN) : one_in(w->cx, STEP_ONE_IN);
    return (is_chosen || module_has_capability(w->module, requirement.capability)) &&
           may_require(w->cx, requirement);
}
