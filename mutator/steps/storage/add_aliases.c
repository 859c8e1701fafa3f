#include "mutator/steps/memory/variable_pointers.h"
#include "mutator/steps/storage/uses.h"

enum {
    MOST_ALIASES = 3,
    WORDS = 200
};

static struct inst *write_phi(struct writer *w, struct inst *condition, struct inst *first,
                              struct place second)
{
    struct inst *then = writer_new_label(w);
    struct inst *merge = writer_new_label(w);
    writer_end_block(w, SpvOpSelectionMerge, ARGS(ID(merge), LITERAL(0)));
    struct block *head =
        writer_end_block(w, SpvOpBranchConditional, ARGS(ID(condition), ID(then), ID(merge)));
    writer_start_block(w, then);
    struct writer_scope scope = scope_open(w);
    if (one_in(w->cx, 2))
        storage_fill(w, second);
    scope_close(w, scope);
    writer_end_block(w, SpvOpBranch, ARGS(ID(merge)));
    writer_start_block(w, merge);
    return build(&w->b, SpvOpPhi, first->type, ID(first), ID(head->label), ID(second.home),
                 ID(then));
}

/* From some element of the chain's array to any other. NULL if it has no such form. */
static struct inst *write_offset(struct writer *w, struct place place, struct inst *chain)
{
    /* The home's own last index may be what keeps invocations apart. */
    struct inst *array = chain == place.home ? NULL : variable_pointer_array(chain);
    struct inst *type = array ? variable_pointer_strided(w->module, chain->type, array) : NULL;
    if (!type)
        return NULL;
    uint32_t length = place_length_of(&place, array);
    uint32_t start = one_in(w->cx, 2) ? 0 : pick_below(w->cx, length);
    struct args args = args_of(w->module, chain, 0);
    args.at[args.count - 1] = ID(constant_uint32(w->module, start));
    struct inst *base = build_args(&w->b, SpvOpAccessChain, type, args);
    struct demand within = integer_within(0 - (uint64_t)start, length - 1);
    struct inst *offset = write_value(w, type_of_kind(w, KIND_S32), within, one_in(w->cx, 2));
    return build(&w->b, SpvOpPtrAccessChain, type, ID(base), ID(offset));
}

static struct inst *write_alias(struct writer *w, struct place place, struct inst *part)
{
    struct inst *pointer = write_pointer_into(w, place, part);
    struct requirement needed = variable_pointer_requirement(w->module, pointer);
    if (!variable_pointer_base(pointer) || one_in(w->cx, 3) || !storage_wants(w, needed))
        return one_in(w->cx, 6) ? build(&w->b, SpvOpCopyObject, pointer->type, ID(pointer))
                                : pointer;
    require(w->module, needed);
    struct inst *moved = one_in(w->cx, 2) ? write_offset(w, place, pointer) : NULL;
    if (moved)
        return moved;
    struct inst *other = write_pointer_into(w, place, part);
    if (!variable_pointer_base(other) || other->type != pointer->type)
        return pointer;
    struct inst *condition = write_condition(w, false);
    if (one_in(w->cx, 2) && writer_may_grow(w, 1, (struct growth){.blocks = 2, .nesting = 1}))
        return write_phi(w, condition, pointer, storage_seen_through(place, other));
    return build(&w->b, SpvOpSelect, pointer->type, ID(condition), ID(pointer), ID(other));
}

bool storage_use_aliases(struct writer *w, struct place place)
{
    if (place.is_read_only || !storage_may_write(w, WORDS))
        return false;
    uint32_t first = w->places.count;
    struct inst *part = pick_part_type(w, &place);
    uint32_t count = 0;
    do {
        part = count && one_in(w->cx, 4) ? pick_part_type(w, &place) : part;
        place_add(w, storage_seen_through(place, write_alias(w, place, part)));
    } while (++count < 2 || (count < MOST_ALIASES && writer_has_room(w) && one_in(w->cx, 2)));

    /* An access through one pointer lies between two through another. */
    struct place outer = w->places.at[first];
    if (one_in(w->cx, 3))
        observe_place(w, outer);
    else
        storage_fill(w, outer);
    if (one_in(w->cx, 3))
        write_statements(w, 1 + pick_below(w->cx, 3));
    if (one_in(w->cx, 4)) {
        observe_place(w, w->places.at[first + 1]);
        storage_fill(w, outer);
    } else {
        storage_fill(w, w->places.at[first + 1]);
    }
    write_statements(w, pick_below(w->cx, 2));
    observe_place(w, outer);
    w->places.count = first;
    return true;
}

static bool add_aliases(struct writer *w)
{
    if (!storage_may_write(w, WORDS))
        return false;
    struct place place = writer_is_in_compute(w) && one_in(w->cx, 4)
                             ? (struct place){write_result_row(w), any_value(false)}
                             : storage_pick_place(w, type_is_plain, true);
    if (!storage_use_aliases(w, place) || one_in(w->cx, 2))
        observe_place(w, place);
    return true;
}

const struct step step_add_aliases = {
    .summary = "Stores and loads through several pointers that may be the same.",
    .weight = 12,
    STATEMENT(add_aliases),
};
