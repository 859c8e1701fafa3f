/* Edits of loops, and copies of their blocks. Only those that say so keep the analyses current:
 * end the others with region_edited(preheader, merge). */
#pragma once

#include "mutator/analysis/loops.h"
#include "mutator/edit/clone.h"

/* Starts a block right after `previous`. It is dead if `runs_with` is. */
struct builder loop_new_block(const struct block *previous, const struct block *runs_with);

/* Changes the branch alone, and no phi. */
void redirect_branch(const struct block *source, const struct block *old, struct block *target);

/* Turns a block that ends in a branch into a loop header. */
void open_loop(struct block *header, struct block *merge, struct block *continue_target,
               uint32_t control, uint32_t trips);
/* Removes the OpLoopMerge. */
void dissolve_loop(struct block *header);
/* The controls that stay true whatever the trips: not those that promise a number of them. */
uint32_t loop_hints(const struct block *header);
void loop_set_trips(struct block *header, uint32_t trips);

/* Leads all ways in through a new block, and keeps the analyses current. */
void loop_add_preheader(struct loop *loop);
void loop_ensure_preheader(struct loop *loop);
/* Gives the loop a new merge block after `previous`, which branches to the old one. */
struct block *loop_add_merge(const struct loop *loop, const struct block *previous);
/* Sends values that escape through phis in the merge block, so that exits can be added. */
void loop_close_values(const struct loop *loop, inst_list escaping);

/* A copy of blocks of a loop, as plain code. It starts with a block for the header's phis. */
struct loop_copy {
    struct cloner cloner;
    struct block *entry, *header, *last;
    struct block *continue_target, *latch, *test; /* NULL if they were not copied */
};

/* Copies `blocks`, the header first, to after `previous`. The phis get one entry, for `from`, with
 * the value that they have for `source`. Nothing branches to the copy yet. */
struct loop_copy loop_copy_begin(const struct loop *loop, block_list blocks,
                                 const struct block *previous, const struct block *source,
                                 const struct block *from);
/* Between begin and end: the counterpart of a value, which may be that value. */
static inline struct inst *loop_copy_of(struct inst *value)
{
    return value->copy ? value->copy : value;
}
/* Between begin and end: gives the merge block's phis entries for the copied exits. */
void loop_copy_exits(const struct loop *loop);
void loop_copy_end(struct loop_copy *copy);

/* Puts one trip on the edge from `from` to the header. Early continues become breaks from a
 * switch. With `repeats`, the entry's phis also take the values of the back edge, which the
 * header's give up. */
struct loop_copy loop_copy_trip(const struct loop *loop, const struct block *from, bool repeats);
/* Ends a copy of a whole loop with a `test` as a loop before the original. Returns its merge
 * block, from which the original is entered. */
struct block *loop_copy_end_as_loop(struct loop_copy *copy, const struct loop *loop,
                                    uint32_t trips);
