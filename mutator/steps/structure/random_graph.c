#include "mutator/steps/structure/random_graph.h"

enum {
    MOST_CASES = 6
};

/* Short edges make small, nested loops and diamonds; long ones make tangles. */
struct style {
    uint32_t reach_ahead, reach_back;
    uint32_t back_one_in, switch_one_in, exit_one_in;
};

void graph_add_edge(struct arena *arena, struct graph *graph, uint32_t from, uint32_t to)
{
    struct graph_node *node = &graph->nodes[from];
    for (uint32_t i = 0; i < node->successors.count; i++)
        if (node->successors.at[i] == to)
            return;
    list_push(arena, &node->successors, to);
    node->is_switch |= node->successors.count > 2;
}

uint32_t *graph_distances_to_exit(struct arena *arena, const struct graph *graph)
{
    uint32_t *distances = arena_array(arena, uint32_t, graph->count);
    for (uint32_t i = 0; i < graph->count; i++)
        distances[i] = graph->nodes[i].successors.count ? NO_NODE : 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = graph->count; i--;)
            for (uint32_t j = 0; j < graph->nodes[i].successors.count; j++) {
                uint32_t onward = distances[graph->nodes[i].successors.at[j]];
                if (onward != NO_NODE && onward + 1 < distances[i]) {
                    distances[i] = onward + 1;
                    changed = true;
                }
            }
    }
    return distances;
}

static uint32_t random_distance(struct random *random, uint32_t reach, uint32_t room)
{
    return random_below(random, reach < room ? reach : room);
}

static struct style random_style(struct random *random)
{
    static const uint32_t reaches[] = {2, 3, 4, 6, 12, UINT32_MAX};
    struct style style;
    style.reach_ahead = reaches[random_below(random, COUNT_OF(reaches))];
    style.reach_back = reaches[random_below(random, COUNT_OF(reaches))];
    style.back_one_in = 2U << random_below(random, 5);
    style.switch_one_in = 4U << random_below(random, 3);
    style.exit_one_in = 6U << random_below(random, 4);
    return style;
}

static void add_successors(struct arena *arena, struct random *random, struct graph *graph,
                           const struct style *style, uint32_t from)
{
    struct graph_node *node = &graph->nodes[from];
    uint32_t wanted = 1 + random_below(random, 2);
    if (!random_below(random, style->switch_one_in)) {
        wanted = 2 + random_below(random, MOST_CASES - 1);
        node->is_switch = true;
    }
    for (uint32_t i = node->successors.count; i < wanted; i++)
        graph_add_edge(
            arena, graph, from,
            random_below(random, style->back_one_in)
                ? from + 1 + random_distance(random, style->reach_ahead, graph->count - 1 - from)
                : from - random_distance(random, style->reach_back, from));
    node->is_switch &= node->successors.count > 1;
}

struct graph random_graph(struct arena *arena, struct random *random, uint32_t size, bool is_region)
{
    struct graph graph = {arena_zeroed(arena, struct graph_node, size + 1), size + 1};
    struct style style = random_style(random);
    graph.nodes[size].is_last = is_region;
    graph_add_edge(arena, &graph, 0, 1);
    for (uint32_t to = 2; to <= size; to++) {
        uint32_t from = to - 1 - random_distance(random, style.reach_ahead, to - 1);
        while (graph.nodes[from].successors.count > 1 && random_below(random, 8))
            from++;
        graph_add_edge(arena, &graph, from, to);
    }
    for (uint32_t from = 1; from < size; from++) {
        if (graph.nodes[from].successors.count || random_below(random, style.exit_one_in))
            add_successors(arena, random, &graph, &style, from);
        else if (is_region)
            graph_add_edge(arena, &graph, from, size);
    }
    /* From the end, so that every later node has a way out already. */
    uint32_t *distances = graph_distances_to_exit(arena, &graph);
    for (uint32_t from = size; from--;) {
        if (distances[from] != NO_NODE)
            continue;
        graph_add_edge(arena, &graph, from,
                       from + 1 + random_distance(random, style.reach_ahead, size - from));
        distances = graph_distances_to_exit(arena, &graph);
    }
    return graph;
}
