#include "mutator/steps/cooperation/cooperation.h"

#include "mutator/steps/memory/atomics.h"

enum {
    MOST_BLOCKS = 128,
    SEMANTICS = 2, /* the operand */
};

bool writer_is_converged(const struct writer *w)
{
    const struct block *site = w->site->block;
    if (!writer_is_in_compute(w) || w->invocations == 1)
        return writer_is_in_compute(w);
    if (w->at.may_diverge || function_definition(site->function) != operand(w->entry, 1) ||
        nest_of(site)->depth || block_is_loop_header(site))
        return false;
    /* Some invocations may have left by a return from inside a construct. */
    uint32_t looked = 0;
    foreach_block (block, site->function)
        if (++looked > MOST_BLOCKS || (block->last->op == SpvOpReturn && !block->dead &&
                                       (block->nest.depth || block_is_loop_header(block))))
            return false;
    return true;
}

SpvOp pick_commuting_atomic(struct writer *w)
{
    return pick_from(w->cx, neutral_atomics).op;
}

struct inst *write_atomic_update(struct writer *w, SpvOp op, struct inst *pointer, bool is_sure)
{
    struct inst *type = type_pointee(pointer->type);
    struct inst *value =
        write_value(w, type, any_value(is_sure), pick_below(w->cx, DEPTH_OPERATION + 1));
    struct args args = atomic_write_args(w->module, pointer, value);
    uint32_t memory = type_points_into(pointer->type, SpvStorageClassWorkgroup)
                          ? SpvMemorySemanticsWorkgroupMemoryMask
                          : SpvMemorySemanticsUniformMemoryMask;
    if (one_in(w->cx, 4))
        args.at[SEMANTICS] =
            ID(constant_uint32(w->module, SpvMemorySemanticsAcquireReleaseMask | memory));
    return build_args(&w->b, op, type, args);
}
