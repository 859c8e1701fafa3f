/* A stretch is code with one way in and one way on: instructions, and whole constructs. */
#pragma once

#include "mutator/edit/clone.h"
#include "mutator/steps/step.h"

enum {
    STRETCH_PHI_WORDS = 10,
    STRETCH_PHI_IDS = 2
};

struct stretch {
    struct inst *start, *end; /* `end` is the first instruction after it */
    block_list blocks;        /* all but that of `end`; empty within one block */
    uint32_t nesting;         /* of its deepest block, counted from `start` */
    double repeats;           /* how often its innermost loop may run */
    inst_list insts;          /* see stretch_survey */
    inst_list escaping;       /* the values that later code uses */
};

/* The blocks that cutting a stretch out gives. */
struct stretch_cut {
    struct block *head;         /* branches to `first` */
    struct block *first, *last; /* its ends; `last` branches to `tail` */
    struct block *tail;
};

/* A conversion with a rounding mode must go straight to its store. */
static inline bool stretch_can_carry(const struct inst *value)
{
    return value_is_plain(value) && !(value->op == SpvOpFConvert && value->flags & INST_DECORATED);
}

/* Walks on from `start` at the same level of nesting, stepping over whole constructs. */
struct inst *stretch_pick_end(struct step_context *cx, struct inst *start);
/* Picks a stretch that begins at `start`, and can be cut out. */
bool stretch_pick(struct step_context *cx, struct inst *start, struct stretch *stretch);

/* Lists its instructions in the order of the binary, and the values that escape. False if it is
 * too large, or a phi cannot carry one of them. */
bool stretch_survey(struct stretch *stretch);

struct stretch_cut stretch_cut_out(const struct stretch *stretch);

/* Gives the code after a surveyed and cut stretch a phi in place of `value`. The phi takes `other`
 * from the block `bypass`. */
struct inst *stretch_carry(struct stretch_cut cut, struct inst *value, struct inst *other,
                           const struct block *bypass);

/* Whether a second copy of it may stand in the same function. If so, adds that to `growth`. */
bool inst_may_be_repeated(const struct inst *inst, struct growth *growth);
