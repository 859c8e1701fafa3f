/* Any control-flow graph, and structured blocks that take the same paths. Neither holds an
 * instruction. See docs/structurizer.md. */
#pragma once

#include "mutator/ir/arena.h"
#include "mutator/steps/random.h"

#define NO_NODE UINT32_MAX
#define NO_KEY UINT32_MAX

enum {
    FEWEST_STRUCTURE_LEVELS = 4 /* a loop in a dispatch, and a branch in a dispatch inside it */
};

struct graph_node {
    LIST(uint32_t) successors; /* each once; of a conditional branch, the true one first */
    bool is_switch;            /* it must be, with more than two successors */
    bool is_costly;            /* keep it out of loops that it is no part of */
    bool is_last;              /* the only way out of a region: it goes last, in no construct */
};

/* Node 0 leads to all the others, and none leads to it. */
struct graph {
    struct graph_node *nodes;
    uint32_t count;
};

enum structured_end {
    ENDS_UNREACHABLE,
    ENDS_WITH_JUMP,       /* to `otherwise` */
    ENDS_AS_NODE,         /* a way's key is an index into the node's successors */
    ENDS_TESTING_KEY,     /* one way, taken if the selector is its key */
    ENDS_SWITCHING_ON_KEY /* with no ways, a switch that is there only to be left early */
};

struct structured_way {
    uint32_t key;
    struct structured_block *to;
};

struct structured_block {
    uint32_t index;
    uint32_t node; /* whose code it holds, or NO_NODE */
    enum structured_end ending;
    LIST(struct structured_way) ways; /* a case comes right before the one that it falls into */
    struct structured_block *otherwise;
    struct structured_block *merge, *continue_target;
    struct structured_block *dominator; /* NULL for the first block and unreachable ones */
    uint32_t sources;
    /* What the selector becomes as it ends. With two keys, the first is for a true condition. */
    uint32_t sets[2];
    /* For a loop's header: the node that heads the loop, or NO_NODE if it has several entries. */
    uint32_t heading;
    uint32_t loops_around;
};

struct structure {
    LIST(struct structured_block *) blocks; /* only a back edge leads to an earlier one */
    struct structured_block **block_of;     /* by node */
    uint32_t depth;
    bool is_irreducible;
};

/* The result nests at most `levels` deep, which must be at least FEWEST_STRUCTURE_LEVELS. */
struct structure structurize(struct arena *arena, struct random *random, const struct graph *graph,
                             uint32_t levels);

static inline bool structured_reads_selector(const struct structured_block *block)
{
    return block->ending >= ENDS_TESTING_KEY && block->ways.count;
}

static inline bool structured_dominates(const struct structured_block *a,
                                        const struct structured_block *b)
{
    while (b && b->index > a->index)
        b = b->dominator;
    return a == b;
}
