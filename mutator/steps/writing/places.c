#include "mutator/steps/writing/places.h"

#include "mutator/steps/writing/expressions.h"
#include "mutator/steps/writing/results.h"

enum {
    MOST_INDICES = 8,
    MOST_WHOLE_SIZE = 24, /* scalars and composites that are moved at once */
    OBSERVED_PARTS = 4,
};

uint32_t place_length_of(const struct place *place, const struct inst *type)
{
    uint32_t count = type_member_count(type);
    return count || !type_member(type, 0) ? count : place->least_length;
}

struct place write_variable(struct writer *w, struct inst *type, struct demand holds)
{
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

struct inst *pick_part_type(struct writer *w, const struct place *place)
{
    struct inst *type = place_type(place);
    while (place_length_of(place, type) &&
           (!type_is_plain(type) || type->plain_size > MOST_WHOLE_SIZE || one_in(w->cx, 2) ||
            (!type_is_vector(type) && one_in(w->cx, 2))))
        type = type_member(type, pick_below(w->cx, place_length_of(place, type)));
    return type;
}

static struct inst *build_chain(struct writer *w, struct args chain, struct inst *type)
{
    struct inst *base = chain.at[0].value;
    if (chain.count == 1)
        return base;
    SpvOp op = one_in(w->cx, 8) ? SpvOpInBoundsAccessChain : SpvOpAccessChain;
    return build_args(&w->b, op, type_pointer(w->module, base->type->words[0], type), chain);
}

struct inst *write_pointer_into(struct writer *w, struct place place, struct inst *part)
{
    struct args chain = args_new(w->module, 1 + MOST_INDICES);
    args_add(&chain, ID(place.home));
    /* An index that is read from a place would need an index again. */
    uint32_t visible = w->places.count;
    w->places.count = one_in(w->cx, 4) ? visible : 0;
    for (struct inst *type = place_type(&place); type != part;) {
        bool is_struct = type->op == SpvOpTypeStruct;
        uint32_t member = is_struct ? pick_member_holding(w, type, part) : 0;
        args_add(&chain, ID(is_struct ? constant_uint32(w->module, member)
                                      : write_index(w, place_length_of(&place, type))));
        type = type_member(type, member);
        if (type != part && (chain.count > MOST_INDICES || one_in(w->cx, 6))) {
            chain.at[0] = ID(build_chain(w, chain, type));
            chain.count = 1;
        }
    }
    w->places.count = visible;
    return build_chain(w, chain, part);
}

static struct inst *read_part(struct writer *w, struct place place, struct inst *part)
{
    if (place_is_in_memory(&place))
        return build_load(&w->b, write_pointer_into(w, place, part));
    struct inst *value = place.home;
    while (value->type != part)
        value = build_extract(&w->b, value, pick_member_holding(w, value->type, part));
    return value;
}

struct inst *read_any_place(struct writer *w, struct inst *type, struct demand demand)
{
    uint32_t count = w->places.count;
    uint32_t first = pick_below(w->cx, count);
    for (uint32_t i = 0; i < count && !demand.is_uniform; i++) {
        struct place place = w->places.at[(first + i) % count];
        if (type_is_integer_or_logical(type))
            place.holds.top = place.holds.grain = 0;
        if (demand_is_met(demand, place.holds) && type_holds(place_type(&place), type) &&
            (writer_has_room(w) || place_type(&place) == type))
            return read_part(w, place, type);
    }
    return NULL;
}

struct inst *write_combined(struct writer *w, struct inst *old, struct inst *value)
{
    static const SpvOp ops[] = {SpvOpIAdd, SpvOpIAdd, SpvOpISub, SpvOpBitwiseXor, SpvOpIMul};
    if (!type_is_made_of(old->type, SpvOpTypeInt) || one_in(w->cx, 4))
        return build_mixed(&w->b, old, value);
    return build(&w->b, pick_from(w->cx, ops), old->type, ID(old), ID(value));
}

bool write_assignment(struct writer *w)
{
    uint32_t index = pick_below(w->cx, w->places.count);
    struct place place = w->places.at[index];
    if (place.is_read_only)
        return false;
    struct inst *part = place_is_in_memory(&place) ? pick_part_type(w, &place) : place_type(&place);
    struct inst *value =
        write_value(w, part, place.holds, pick_below(w->cx, DEPTH_OPERATION + 2) + 1);
    bool accumulates = (type_is_made_of(part, SpvOpTypeInt) ||
                        (type_is_made_of(part, SpvOpTypeFloat) && !place.holds.is_sure)) &&
                       w->at.repeats > 1 && one_in(w->cx, 2);
    struct place target = place;
    if (place_is_in_memory(&place))
        target.home = write_pointer_into(w, place, part);
    if (accumulates)
        value = write_combined(w, read_place(w, &target), value);
    write_place(w, place_is_in_memory(&place) ? &target : &w->places.at[index], value);
    return true;
}

void observe_place(struct writer *w, struct place place)
{
    struct inst *type = place_type(&place);
    if (type_is_plain(type) && type->plain_size <= MOST_WHOLE_SIZE && !one_in(w->cx, 4)) {
        observe(w, read_part(w, place, type));
        return;
    }
    for (uint32_t i = 0; i < OBSERVED_PARTS && (!i || writer_has_room(w)); i++)
        observe(w, read_part(w, place, pick_part_type(w, &place)));
}
