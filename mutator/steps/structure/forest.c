#include "mutator/steps/structure/forest.h"

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): the analyzer cannot see that no graph or
 * component is empty, and that every cycle has an entry. */
struct search {
    struct arena *arena;
    struct forest forest;
    arc_list arcs;
    uint32_t height, visits;
};

/* Tarjan's strongly connected components, among the vertices of one cycle. */
struct components {
    vertex_list stack;
    LIST(vertex_list) found; /* the last comes first in the graph */
    const struct cycle *within;
    uint32_t first_visit;
};

static struct arc *add_arc(struct search *search, struct vertex *from, struct vertex *to,
                           uint32_t choice)
{
    struct arc *arc = arena_array(search->arena, struct arc, 1);
    *arc = (struct arc){.from = from, .to = to, .choice = choice, .key = to->node};
    list_push(search->arena, &from->out, arc);
    list_push(search->arena, &search->arcs, arc);
    return arc;
}

/* Reverse postorder: every cycle has an arc to a rank that is no higher. */
static void give_ranks(struct vertex *vertex, uint32_t *left)
{
    vertex->rank = UINT32_MAX;
    for (uint32_t i = 0; i < vertex->out.count; i++)
        if (!vertex->out.at[i]->to->rank)
            give_ranks(vertex->out.at[i]->to, left);
    vertex->rank = (*left)--;
}

static void find_components(struct search *search, struct components *components,
                            struct vertex *vertex)
{
    uint32_t base = components->stack.count;
    vertex->low = vertex->visit = ++search->visits;
    list_push(search->arena, &components->stack, vertex);
    for (uint32_t i = 0; i < vertex->out.count; i++) {
        struct vertex *next = vertex->out.at[i]->to;
        if (vertex->out.at[i]->is_back || next->cycle != components->within)
            continue;
        if (next->visit < components->first_visit)
            find_components(search, components, next);
        if (next->low < vertex->low)
            vertex->low = next->low;
    }
    if (vertex->low != vertex->visit)
        return;
    vertex_list members = {0};
    while (components->stack.count > base) {
        struct vertex *member = components->stack.at[--components->stack.count];
        member->low = UINT32_MAX;
        list_push(search->arena, &members, member);
    }
    list_push(search->arena, &components->found, members);
}

static bool is_cyclic(vertex_list members)
{
    const struct vertex *vertex = members.at[0];
    for (uint32_t i = 0; i < vertex->out.count; i++)
        if (vertex->out.at[i]->to == vertex && !vertex->out.at[i]->is_back)
            return true;
    return members.count > 1;
}

/* The arcs that must lead to the header: those from outside, and those that return to where
 * these enter. In the deepest cycle allowed, that is all which return. */
static arc_list arcs_to_header(struct search *search, const struct cycle *cycle)
{
    arc_list arcs = {0};
    uint32_t entered = ++search->visits;
    for (uint32_t i = 0; i < search->arcs.count; i++) {
        struct arc *arc = search->arcs.at[i];
        if (arc->to->cycle == cycle && arc->from->cycle != cycle) {
            search->forest.is_irreducible |= arcs.count && arc->to != arcs.at[0]->to;
            arc->to->visit = entered;
            list_push(search->arena, &arcs, arc);
        }
    }
    for (uint32_t i = 0; i < search->arcs.count; i++) {
        struct arc *arc = search->arcs.at[i];
        if (arc->to->cycle == cycle && arc->from->cycle == cycle &&
            arc->to->rank <= arc->from->rank &&
            (arc->to->visit == entered || cycle->depth == search->height)) {
            arc->is_back = true;
            list_push(search->arena, &arcs, arc);
        }
    }
    return arcs;
}

static struct vertex *add_hub(struct search *search, struct cycle *cycle, arc_list arcs)
{
    struct vertex *hub = arena_zeroed(search->arena, struct vertex, 1);
    hub->node = NO_NODE;
    hub->cycle = cycle;
    for (uint32_t i = 0; i < arcs.count; i++) {
        struct vertex *entry = arcs.at[i]->to;
        if (!entry->from_hub || entry->from_hub->from != hub)
            entry->from_hub = add_arc(search, hub, entry, search->forest.key_count++);
        arcs.at[i]->to = hub;
        arcs.at[i]->key = entry->from_hub->choice;
    }
    return hub;
}

static struct cycle *open_cycle(struct search *search, struct cycle *parent, vertex_list members)
{
    struct cycle *cycle = arena_array(search->arena, struct cycle, 1);
    *cycle = (struct cycle){.parent = parent, .depth = parent ? parent->depth + 1 : 1, .height = 1};
    for (uint32_t i = 0; i < members.count; i++)
        members.at[i]->cycle = cycle;
    arc_list arcs = arcs_to_header(search, cycle);
    bool has_one_entry = true;
    uint32_t back_arcs = 0;
    for (uint32_t i = 0; i < arcs.count; i++) {
        has_one_entry &= arcs.at[i]->to == arcs.at[0]->to;
        cycle->header = arcs.at[i]->to;
        if (arcs.at[i]->is_back)
            cycle->latch = back_arcs++ ? NULL : arcs.at[i]->from;
    }
    if (!has_one_entry)
        cycle->header = add_hub(search, cycle, arcs);
    return cycle;
}

static void find_cycles(struct search *search, struct cycle *within, struct vertex *start)
{
    struct components components = {.within = within, .first_visit = search->visits + 1};
    find_components(search, &components, start);
    for (uint32_t i = components.found.count; i--;) {
        vertex_list members = components.found.at[i];
        if (!is_cyclic(members)) {
            members.at[0]->order = search->forest.vertices.count;
            list_push(search->arena, &search->forest.vertices, members.at[0]);
            continue;
        }
        struct cycle *cycle = open_cycle(search, within, members);
        find_cycles(search, cycle, cycle->header);
        if (within && within->height <= cycle->height)
            within->height = cycle->height + 1;
    }
}

static void find_dominators(struct search *search)
{
    vertex_list vertices = search->forest.vertices;
    for (uint32_t i = 0; i < vertices.count; i++) {
        struct vertex *vertex = vertices.at[i];
        for (uint32_t j = 0; j < vertex->out.count; j++) {
            struct arc *arc = vertex->out.at[j];
            if (arc->is_back)
                continue;
            list_push(search->arena, &arc->to->in, arc);
            struct vertex *common = arc->to->dominator ? arc->to->dominator : vertex;
            while (!vertex_dominates(common, vertex))
                common = common->dominator;
            arc->to->dominator = common;
        }
    }
    for (uint32_t i = vertices.count; --i;)
        vertices.at[i]->dominator->dominated += ++vertices.at[i]->dominated;
}

/* A back-edge block may lead only to the header and the merge block. */
static bool can_be_continue_target(const struct cycle *cycle, const struct vertex *latch)
{
    uint32_t inside = 0;
    for (uint32_t i = 0; i < latch->out.count; i++)
        inside += cycle_holds(cycle, latch->out.at[i]->to->cycle);
    return latch->cycle == cycle && !latch->traits.is_switch && inside == 1;
}

static void count_exits(const struct vertex *vertex)
{
    for (uint32_t i = 0; i < vertex->out.count; i++)
        for (struct cycle *left = vertex->cycle; !cycle_holds(left, vertex->out.at[i]->to->cycle);
             left = left->parent)
            left->exits++;
}

/* A short way out may stay in the loop, as in `if (c) { ...; break; }`, so that the loop's merge
 * block need not tell it from the others. The one that all the rest lead to stays outside. */
static void adopt_way_out(struct vertex *vertex, uint32_t longest)
{
    struct cycle *own = vertex->cycle;
    if (vertex->dominated > longest || vertex->traits.is_costly || vertex->traits.is_last ||
        (own && (own->header == vertex || own->latch == vertex)))
        return;
    struct cycle *home = vertex->in.at[0]->from->cycle;
    for (uint32_t i = 0; i < vertex->in.count; i++) {
        const struct vertex *source = vertex->in.at[i]->from;
        while (home != own && (!cycle_holds(home, source->cycle) || home->latch == source))
            home = home->parent;
    }
    while (home != own && home->exits == vertex->in.count)
        home = home->parent;
    vertex->cycle = home;
    for (; home != own; home = home->parent)
        home->exits += vertex->out.count - vertex->in.count;
}

struct forest forest_of(struct arena *arena, struct random *random, const struct graph *graph,
                        uint32_t height)
{
    struct search search = {.arena = arena, .forest.key_count = graph->count, .height = height};
    struct vertex *nodes = arena_zeroed(arena, struct vertex, graph->count);
    for (uint32_t i = 0; i < graph->count; i++) {
        nodes[i].node = i;
        nodes[i].traits = graph->nodes[i];
    }
    for (uint32_t i = 0; i < graph->count; i++)
        for (uint32_t j = 0; j < graph->nodes[i].successors.count; j++)
            add_arc(&search, &nodes[i], &nodes[graph->nodes[i].successors.at[j]], j);
    give_ranks(nodes, &(uint32_t){graph->count});
    find_cycles(&search, NULL, nodes);
    find_dominators(&search);

    vertex_list vertices = search.forest.vertices;
    for (uint32_t i = 0; i < vertices.count; i++) {
        struct cycle *cycle = vertices.at[i]->cycle;
        count_exits(vertices.at[i]);
        if (vertex_is_header(vertices.at[i]) && cycle->latch &&
            (!can_be_continue_target(cycle, cycle->latch) || !random_below(random, 8)))
            cycle->latch = NULL;
    }
    uint32_t longest = random_below(random, 12);
    for (uint32_t i = 1; i < vertices.count; i++)
        adopt_way_out(vertices.at[i], longest);
    return search.forest;
}
/* NOLINTEND(clang-analyzer-core.NullDereference) */
