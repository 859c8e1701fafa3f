#include "mutator/steps/storage/uses.h"

enum {
    WORDS = 400
};

/* The same members with no layout, as a variable must have them. */
static struct inst *plain_like(struct writer *w, struct inst *type)
{
    if (type_is_plain(type))
        return type;
    struct args members = args_of(w->module, type, 0);
    for (uint32_t i = 0; i < (type->op == SpvOpTypeStruct ? members.count : 1); i++)
        members.at[i] = ID(plain_like(w, members.at[i].value));
    return intern(w->module, type->op, NULL, members);
}

/* For two types of one shape. */
static struct inst *write_as(struct writer *w, struct inst *value, struct inst *type)
{
    if (value->type == type && (!type_is_aggregate(type) || !one_in(w->cx, 3)))
        return value;
    if (value->type != type && w->module->version >= SPIRV_VERSION(1, 4) && !one_in(w->cx, 3))
        return build(&w->b, SpvOpCopyLogical, type, ID(value));
    uint32_t count = type_member_count(type);
    struct args members = args_new(w->module, count);
    for (uint32_t i = 0; i < count; i++)
        args_add(&members, ID(write_as(w, build_extract(&w->b, value, i), type_member(type, i))));
    /* Nearly a copy, which must not be taken for one. */
    uint32_t index = pick_below(w->cx, count);
    if (type->op == SpvOpTypeArray && one_in(w->cx, 8))
        members.at[index] = members.at[count - 1 - index];
    return build_args(&w->b, SpvOpCompositeConstruct, type, members);
}

static void write_copy(struct writer *w, struct inst *to, struct inst *from, bool may_split)
{
    struct inst *type = type_pointee(to->type);
    bool is_same_type = from->type->words[1] == to->type->words[1];
    if (may_split && one_in(w->cx, 8)) {
        for (uint32_t i = 0; i < type_member_count(type); i++) {
            struct inst *source = storage_point_to_member(w, from, i);
            write_copy(w, storage_point_to_member(w, to, i), source, false);
        }
    } else if (is_same_type && one_in(w->cx, 4)) {
        build(&w->b, SpvOpCopyMemory, NULL, ID(to), ID(from));
    } else {
        build_store(&w->b, to, write_as(w, build_load(&w->b, from), type));
    }
}

static bool is_small_array(const struct inst *type)
{
    return type->op == SpvOpTypeArray && storage_is_small_aggregate(type);
}

static void copy_part(struct writer *w, struct place source, struct inst *part)
{
    struct inst *type = plain_like(w, part);
    type = one_in(w->cx, 4) ? pick_twin_type(w->cx, type) : type;
    struct place copy = {storage_new_variable(w, type, NULL), source.holds};
    copy.is_read_only = source.is_read_only || !one_in(w->cx, 3);
    struct inst *from = write_pointer_into(w, source, part);
    write_copy(w, copy.home, from, true);

    uint32_t places = w->places.count;
    if (!source.is_read_only && one_in(w->cx, 3)) {
        struct place changed = storage_seen_through(source, from);
        changed.home = write_pointer_into(w, changed, pick_part_type(w, &changed));
        storage_fill(w, changed);
    }
    place_add(w, copy);
    if (one_in(w->cx, 2))
        observe(w, build_load(&w->b, write_pointer_into(w, copy, pick_part_type(w, &copy))));
    if (!writer_has_room(w) || !one_in(w->cx, 4) || !storage_use_copy(w, copy))
        write_statements(w, pick_below(w->cx, 3));
    if (!source.is_read_only && writer_has_room(w) && one_in(w->cx, 4))
        write_copy(w, write_pointer_into(w, source, part), copy.home, false);
    observe_place(w, copy);
    w->places.count = places;
}

bool storage_use_copy(struct writer *w, struct place place)
{
    struct inst *part = one_in(w->cx, 3) ? NULL : storage_pick_part(w, place, is_small_array);
    part = part ? part : storage_pick_part(w, place, storage_is_small_aggregate);
    if (!part || !storage_may_write(w, WORDS))
        return false;
    w->at.statements++;
    copy_part(w, place, part);
    w->at.statements--;
    return true;
}

/* An array that nothing ever stores to, so that a compiler may read it in place of a copy. */
static struct place write_table(struct writer *w)
{
    struct inst *type = storage_pick_aggregate(w);
    if (type->op != SpvOpTypeArray)
        type = intern(w->module, SpvOpTypeArray, NULL,
                      ARGS(ID(type), ID(constant_uint32(w->module, 2))));
    struct demand holds = any_value(true);
    return (struct place){storage_new_variable(w, type, pick_literal(w, type, holds)), holds,
                          .is_read_only = true};
}

static bool copy_aggregate(struct writer *w)
{
    if (!storage_may_write(w, WORDS))
        return false;
    struct place source = one_in(w->cx, 3)
                              ? write_table(w)
                              : storage_pick_place(w, storage_is_small_aggregate, false);
    if (!storage_use_copy(w, source) || !source.is_read_only)
        observe_place(w, source);
    return true;
}

const struct step step_copy_aggregate = {
    .summary = "Copies an array or struct whole or by members, and then indexes the copy.",
    .weight = 12,
    STATEMENT(copy_aggregate),
};
