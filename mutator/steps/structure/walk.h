/* A walk through a graph whose outcome the mutator knows. Each node folds its number into a hash,
 * and chooses a successor by that hash. After a limit, nodes head for the nearest exit. */
#pragma once

#include "mutator/steps/structure/graph.h"

enum {
    WALK_LANES = 4, /* invocations may start from as many seeds in a row */
    WALK_MULTIPLIER = 0x2c9277b5,
};

/* How a node with several successors turns a word into the index of one. */
struct decision {
    enum {
        DECIDES_BY_HASH,
        DECIDES_BY_HASH_UNTIL_LIMIT, /* and then by `homeward` */
        DECIDES_HOMEWARD,
    } by;
    uint32_t homeward;  /* a word that leads nearer to an exit */
    uint32_t threshold; /* a conditional branch takes its first successor below this */
    uint32_t shift;     /* a switch looks up the bits from here up */
    uint32_t *cases;
};

struct walk {
    struct decision *decisions; /* by node */
    bool has_limit;
    uint32_t limit, most_steps;
    uint32_t seed;
    uint32_t expected[WALK_LANES]; /* the final hash, from seed + lane */
};

/* Every node must lead to one without successors. */
struct walk walk_plan(struct arena *arena, struct random *random, const struct graph *graph);

static inline uint32_t decision_case_count(const struct decision *decision)
{
    return 1U << (32 - decision->shift);
}
