#include "mutator/steps/storage/uses.h"

enum {
    MOST_WEIGHT = 20,
    SCALARS_PER_WEIGHT = 6,
};

/* Each member costs an instruction to move, and a large one more fuel. */
static uint64_t weight_of(const struct inst *type)
{
    if (!type_is_aggregate(type))
        return type_is_plain(type) ? 1U + type->plain_size / SCALARS_PER_WEIGHT : MOST_WEIGHT + 1;
    uint32_t count = type_member_count(type);
    uint64_t weight = count ? 1 : MOST_WEIGHT + 1;
    for (uint32_t i = 0; i < count && weight <= MOST_WEIGHT; i++)
        weight += weight_of(type_member(type, i));
    return weight;
}

bool storage_is_small_aggregate(const struct inst *type)
{
    return type_is_aggregate(type) && weight_of(type) <= MOST_WEIGHT;
}

static bool use_one_member(struct writer *w, struct place place)
{
    struct inst *whole = storage_pick_part(w, place, storage_is_small_aggregate);
    if (!whole)
        return false;
    struct inst *value = build_load(&w->b, write_pointer_into(w, place, whole));
    do
        value = build_extract(&w->b, value, pick_below(w->cx, type_member_count(value->type)));
    while (type_is_aggregate(value->type));
    observe(w, value);
    return true;
}

static bool use_in_statements(struct writer *w, struct place place)
{
    (void)place;
    write_statements(w, 1 + pick_below(w->cx, 3));
    return true;
}

void storage_use(struct writer *w, struct place place)
{
    static bool (*const uses[])(struct writer *, struct place) = {
        storage_use_copy, storage_use_copy, storage_use_aliases, storage_use_neighbours,
        use_one_member,   use_one_member,   use_in_statements,   use_in_statements,
    };
    uint32_t places = w->places.count;
    place_add(w, place);
    /* As nested statements, they stay within this one's share. */
    w->at.statements++;
    for (uint32_t count = 1 + pick_below(w->cx, 3); count-- && writer_has_room(w);)
        if (!pick_from(w->cx, uses)(w, place))
            use_in_statements(w, place);
    w->at.statements--;
    observe_place(w, place);
    w->places.count = places;
}
