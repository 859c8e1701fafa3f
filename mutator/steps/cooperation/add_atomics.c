#include "mutator/steps/cooperation/cooperation.h"
#include "mutator/steps/memory/atomics.h"
#include "mutator/steps/memory/workgroup.h"
#include "mutator/steps/writing/results.h"

static struct inst *write_own_word(struct writer *w)
{
    struct module *module = w->module;
    struct inst *type = type_of_kind(w, pick_kind(w, KINDS_WORD));
    struct inst *pointer = one_in(w->cx, 2) ? workgroup_try_slot(w->cx, &w->b, type) : NULL;
    if (pointer)
        return pointer;
    struct inst *row = write_result_row(w);
    struct inst *lane = type_pointer(module, row->type->words[0], type_uint32(module));
    return build(&w->b, SpvOpAccessChain, lane, ID(row), ID(write_index(w, 4)));
}

/* The comparator is often right. */
static struct inst *write_compare_exchange(struct writer *w, struct inst *pointer)
{
    struct inst *type = type_pointee(pointer->type);
    struct inst *comparator = one_in(w->cx, 2) ? build_load(&w->b, pointer)
                                               : write_value(w, type, any_value(false), DEPTH_LEAF);
    struct inst *value = write_value(w, type, any_value(false), DEPTH_OPAQUE);
    struct arg *start = atomic_write_args(w->module, pointer, value).at;
    return build(&w->b, SpvOpAtomicCompareExchange, type, start[0], start[1], start[2], start[2],
                 ID(value), ID(comparator));
}

static struct inst *write_atomic(struct writer *w, struct inst *pointer)
{
    static const SpvOp without_value[] = {SpvOpAtomicIIncrement, SpvOpAtomicIDecrement,
                                          SpvOpAtomicLoad};
    switch (pick_below(w->cx, 6)) {
    case 0:
        return write_compare_exchange(w, pointer);
    case 1:
        return write_atomic_update(w, SpvOpAtomicExchange, pointer, false);
    case 2: {
        struct args args = atomic_write_args(w->module, pointer, NULL);
        args.count--;
        return build_args(&w->b, pick_from(w->cx, without_value), type_pointee(pointer->type),
                          args);
    }
    default:
        return write_atomic_update(w, pick_commuting_atomic(w), pointer, false);
    }
}

static bool add_atomics(struct writer *w)
{
    if (!writer_is_in_compute(w))
        return false;
    struct inst *pointer = write_own_word(w);
    struct inst *type = type_pointee(pointer->type);
    build_store(&w->b, pointer, write_value(w, type, any_value(false), DEPTH_OPAQUE));
    do {
        struct inst *old = writer_remember(w, write_atomic(w, pointer), any_value(false));
        if (one_in(w->cx, 2))
            observe(w, old);
    } while (writer_has_room(w) && !one_in(w->cx, 3));
    observe(w, build_load(&w->b, pointer));
    return true;
}

const struct step step_add_atomics = {
    .summary = "Mixes atomics, loads and stores on a word that is the invocation's own.",
    .weight = 4,
    STATEMENT(add_atomics),
};
