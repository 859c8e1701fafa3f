/* The structurizer's first half: gives every cycle one header, and every vertex its loop. */
#pragma once

#include "mutator/steps/structure/graph.h"

struct arc {
    struct vertex *from, *to;
    uint32_t choice; /* that takes it: a successor's index, or for a hub the selector's value */
    uint32_t key;    /* what the selector holds while the arc is under way */
    bool is_back;

    struct arc *next; /* under way with it */
    uint32_t *setter; /* where its key goes, if something tests the selector on the way */
};

typedef LIST(struct arc *) arc_list;
typedef LIST(struct vertex *) vertex_list;

struct cycle {
    struct cycle *parent;
    struct vertex *header;
    struct vertex *latch; /* the only source of back arcs, if it can be the continue target */
    uint32_t depth, height;
    uint32_t exits; /* arcs that leave it */
};

/* A node, or a hub: a header added to a cycle with several entries, which passes control on. */
struct vertex {
    uint32_t node;
    struct graph_node traits;
    arc_list out, in;    /* `in` has no back arcs */
    struct cycle *cycle; /* the innermost one that it is placed in, which a header's own is */
    struct vertex *dominator;
    uint32_t order;     /* topological, but for back arcs */
    uint32_t dominated; /* how many vertices, with itself */

    uint32_t rank, visit, low, arrived; /* for traversals */
    struct arc *from_hub;
};

struct forest {
    vertex_list vertices; /* in order */
    uint32_t key_count;
    bool is_irreducible;
};

/* Cycles nested deeper than `height` are folded into the one around them. */
struct forest forest_of(struct arena *arena, struct random *random, const struct graph *graph,
                        uint32_t height);

static inline bool vertex_is_header(const struct vertex *vertex)
{
    return vertex->cycle && vertex->cycle->header == vertex;
}

static inline bool vertex_dominates(const struct vertex *a, const struct vertex *b)
{
    while (b->order > a->order)
        b = b->dominator;
    return a == b;
}

/* NULL stands for the whole graph. */
static inline bool cycle_holds(const struct cycle *outer, const struct cycle *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}
