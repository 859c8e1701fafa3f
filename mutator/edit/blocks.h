/* Edits of control flow that keep phis and analyses current. */
#pragma once

#include "mutator/ir/builder.h"

/* For a reachable instruction. */
bool can_split_before(const struct inst *inst);

/* Moves the label and what precedes `inst` to a new block that branches on, and returns that new
 * head. The old block is the tail, because dominators and constructs refer to a block's end. */
struct block *split_before(struct inst *inst);

/* The reverse, for a head whose OpBranch is the only use of a tail without phis. */
void join_blocks(struct block *head, struct block *tail);

/* Turns the OpBranch that ends `head` into a selection. Call region_edited when it is whole. */
void open_selection(struct block *head, struct block *merge, SpvOp branch, struct args args);

/* Ends an edit inside a region that is entered at `head` and left only to `tail`. */
void region_edited(struct block *head, struct block *tail);

/* Ends any other edit of control flow. The function's analyses are made again when asked for. */
void function_flow_edited(struct function *function);

/* Whether the block stays reachable, and after its dominators, without the edge from `excluded`. */
bool block_follows_other_source(const struct block *block, const struct block *excluded);
/* The same for every block, if the edge is a break or continue of the loop around `source`. */
bool can_remove_loop_exit(const struct block *source, const struct block *exit);

/* Phis name a block's end; everything else names its start. */
void phis_rename_source(struct inst *old_label, struct inst *label);
void phi_add_entry(struct inst *phi, struct inst *value, const struct block *source);
/* Removes the entries for `source` from the phis of `block`. */
void phis_forget_source(const struct block *block, const struct block *source);

void remove_block(struct block *block);
