#include "mutator/steps/storage/uses.h"

enum {
    MOST_ACCESSES = 4,
    WORDS = 200
};

static bool is_small(const struct inst *type)
{
    return type_is_scalar(type) || type_is_vector(type);
}

static bool has_small_members(const struct inst *type)
{
    const struct inst *middle = type_member(type, type_member_count(type) / 2);
    return middle && is_small(middle);
}

/* Pointers to a run of members, in either direction. Returns how many. */
static uint32_t point_to_run(struct writer *w, struct place place, struct inst *whole,
                             struct inst **pointers)
{
    uint32_t length = place_length_of(&place, whole);
    uint32_t count = 2 + pick_below(w->cx, MOST_ACCESSES - 1);
    count = count < length ? count : length;
    struct inst *base = write_pointer_into(w, place, whole);
    struct inst *start = whole->op != SpvOpTypeStruct && count < length && one_in(w->cx, 2)
                             ? write_index(w, length - count + 1)
                             : NULL;
    uint32_t first = pick_below(w->cx, length - count + 1);
    bool descends = one_in(w->cx, 4);
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t offset = descends ? count - 1 - i : i;
        struct inst *member = type_member(whole, first + offset);
        if (!is_small(member))
            continue;
        struct inst *index = start ? start : constant_uint32(w->module, first + offset);
        if (start && offset)
            index = build(&w->b, SpvOpIAdd, start->type, ID(start),
                          ID(constant_splat(w->module, start->type, offset)));
        pointers[found++] = storage_point_to(w, base, index, member);
    }
    return found;
}

bool storage_use_neighbours(struct writer *w, struct place place)
{
    struct inst *whole = storage_pick_part(w, place, has_small_members);
    if (!whole || !storage_may_write(w, WORDS))
        return false;
    struct inst *pointers[MOST_ACCESSES];
    struct inst *loaded[MOST_ACCESSES];
    uint32_t count = point_to_run(w, place, whole, pointers);
    bool stores = !place.is_read_only && !one_in(w->cx, 3);
    bool loads = !stores || one_in(w->cx, 2);
    for (uint32_t i = 0; loads && i < count; i++) {
        loaded[i] = build_load(&w->b, pointers[i]);
        /* Accesses cannot be merged across a store that may be to one of them. */
        if (!place.is_read_only && writer_has_room(w) && one_in(w->cx, 8))
            storage_fill(
                w, storage_seen_through(place, write_pointer_into(w, place, loaded[i]->type)));
    }
    for (uint32_t i = 0; stores && i < count; i++) {
        struct inst *next = loads ? loaded[(i + 1) % count] : NULL;
        if (next && next->type == type_pointee(pointers[i]->type))
            build_store(&w->b, pointers[i], next);
        else
            storage_fill(w, storage_seen_through(place, pointers[i]));
    }
    for (uint32_t i = 0; loads && !stores && i < count; i++)
        observe(w, loaded[i]);
    return true;
}

static bool access_neighbours(struct writer *w)
{
    if (!storage_may_write(w, WORDS))
        return false;
    struct place place = writer_is_in_compute(w) && one_in(w->cx, 3)
                             ? (struct place){write_result_row(w), any_value(false)}
                             : storage_pick_place(w, has_small_members, false);
    storage_use_neighbours(w, place);
    observe_place(w, place);
    return true;
}

const struct step step_access_neighbours = {
    .summary = "Loads, stores or rotates members that lie next to each other in memory.",
    .weight = 6,
    STATEMENT(access_neighbours),
};
