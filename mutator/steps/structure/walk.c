#include "mutator/steps/structure/walk.h"

#include "mutator/steps/structure/random_graph.h"

enum {
    SEEDS_TRIED = 4
};

static void deal_cases(struct arena *arena, struct random *random, struct decision *decision,
                       uint32_t successors, uint32_t nearest)
{
    decision->shift = 31 - random_below(random, 2);
    while (decision_case_count(decision) < successors)
        decision->shift--;
    uint32_t count = decision_case_count(decision);
    uint32_t first = random_below(random, count);
    decision->cases = arena_array(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        decision->cases[(first + i) & (count - 1)] =
            i < successors ? i : random_below(random, successors);
    decision->homeward = (first + nearest) << decision->shift;
}

static struct decision plan_decision(struct arena *arena, struct random *random,
                                     const struct graph_node *node, const uint32_t *distances,
                                     uint32_t distance)
{
    struct decision decision = {0};
    uint32_t nearest = 0;
    for (uint32_t i = 0; i < node->successors.count; i++) {
        if (distances[node->successors.at[i]] < distance)
            nearest = i;
        else
            decision.by = DECIDES_BY_HASH_UNTIL_LIMIT;
    }
    if (!random_below(random, 16))
        decision.by = DECIDES_HOMEWARD;
    if (node->is_switch) {
        deal_cases(arena, random, &decision, node->successors.count, nearest);
    } else {
        decision.threshold = (1 + random_below(random, 3)) << 30;
        decision.homeward = nearest ? UINT32_MAX : 0;
    }
    return decision;
}

/* Returns the steps that it takes. */
static uint32_t simulate(const struct graph *graph, const struct walk *walk, uint32_t *hash)
{
    for (uint32_t at = graph->nodes[0].successors.at[0], steps = 1;; steps++) {
        const struct graph_node *node = &graph->nodes[at];
        const struct decision *decision = &walk->decisions[at];
        *hash = (*hash ^ at) * WALK_MULTIPLIER;
        if (!node->successors.count)
            return steps;
        bool is_free = decision->by == DECIDES_BY_HASH ||
                       (decision->by == DECIDES_BY_HASH_UNTIL_LIMIT && steps < walk->limit);
        uint32_t word = is_free ? *hash : decision->homeward;
        uint32_t choice = node->is_switch
                              ? decision->cases[word >> decision->shift]
                              : node->successors.count > 1 && word >= decision->threshold;
        at = node->successors.at[choice];
    }
}

struct walk walk_plan(struct arena *arena, struct random *random, const struct graph *graph)
{
    struct walk walk = {arena_zeroed(arena, struct decision, graph->count)};
    const uint32_t *distances = graph_distances_to_exit(arena, graph);
    for (uint32_t i = 0; i < graph->count; i++) {
        if (graph->nodes[i].successors.count > 1)
            walk.decisions[i] =
                plan_decision(arena, random, &graph->nodes[i], distances, distances[i]);
        walk.has_limit |= walk.decisions[i].by == DECIDES_BY_HASH_UNTIL_LIMIT;
    }
    walk.limit = graph->count * (1 + random_below(random, 3));
    walk.most_steps = walk.limit + graph->count;

    uint32_t longest = 0;
    for (uint32_t i = 0; i < SEEDS_TRIED; i++) {
        uint32_t seed = (uint32_t)random_bits(random);
        uint32_t steps = simulate(graph, &walk, &(uint32_t){seed});
        walk.seed = steps > longest ? seed : walk.seed;
        longest = steps > longest ? steps : longest;
    }
    for (uint32_t lane = 0; lane < WALK_LANES; lane++) {
        walk.expected[lane] = walk.seed + lane;
        simulate(graph, &walk, &walk.expected[lane]);
    }
    return walk;
}
