/* Random control-flow graphs: irreducible ones, self-loops, switches and many exits included. */
#pragma once

#include "mutator/steps/structure/graph.h"

/* `size` nodes after node 0, and each leads to one without successors. For a region, there is
 * only one of those, and it is_last. */
struct graph random_graph(struct arena *arena, struct random *random, uint32_t size,
                          bool is_region);

/* Does nothing if the edge is there already. */
void graph_add_edge(struct arena *arena, struct graph *graph, uint32_t from, uint32_t to);

/* By node: the fewest edges to a node without successors, or NO_NODE. */
uint32_t *graph_distances_to_exit(struct arena *arena, const struct graph *graph);
