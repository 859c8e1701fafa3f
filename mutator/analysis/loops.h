/* The parts of one structured loop. Nothing is cached: a step looks at the loop that it edits. */
#pragma once

#include "mutator/analysis/cfg.h"

struct loop {
    struct block *header, *merge, *continue_target;
    struct block *latch;     /* the source of the back edge */
    struct block *preheader; /* the only way in, if that leads nowhere else; otherwise NULL */
    struct block *test;      /* a block that every trip reaches and the only exit, or NULL */
    block_list blocks;       /* in the order of the binary, so the header is first */
    block_list exits;        /* the blocks that branch to the merge block */
    uint32_t mark;           /* of its blocks, until something else walks them */
    bool continues_early;    /* a trip may jump to the continue target, not just run into it */
    bool leaves_function;
};

/* False unless it is a small, well-formed loop of a shader, with a reachable merge block. */
bool loop_find(struct block *header, struct loop *loop);

static inline bool loop_has(const struct loop *loop, const struct block *block)
{
    return block && block->mark == loop->mark;
}

/* Where a block leads without leaving the loop, if that is one place; otherwise NULL. */
struct block *loop_next_block(const struct loop *loop, const struct block *block);

/* The blocks from the header to the first exit, if they run one after the other; else empty. */
block_list loop_opening(const struct loop *loop);

/* What a copy of a loop must deal with. */
struct loop_survey {
    uint32_t depth;     /* of its deepest block, counted from the header */
    uint32_t phis;      /* in the header and the merge block, with those that `escaping` needs */
    inst_list escaping; /* the values that are read after the loop, other than by a merge phi */
};

/* False if the blocks cannot be copied, or would not be structured without their OpLoopMerge. */
bool loop_survey(const struct loop *loop, struct loop_survey *survey);

bool loop_is_convergent(const struct loop *loop);
/* Whether it continues from inside a switch, where a break would only leave that switch. */
bool loop_continues_from_switch(const struct loop *loop);
