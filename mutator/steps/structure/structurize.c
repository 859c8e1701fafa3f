/* The structurizer's second half. It writes blocks from first to last, and keeps the arcs that
 * are under way at the open block. A vertex is placed once all its arcs have come together. */
#include "mutator/steps/structure/forest.h"

/* A block, and the arcs whose control passes through it. */
struct flow {
    struct structured_block *block;
    struct arc *arcs;
};

/* One way on from a branch. With neither a vertex nor an exit, it waits for a merge block. */
struct arm {
    struct arc *arcs;
    struct vertex *vertex; /* that it can place */
    struct flow *exit;     /* a break or continue that it can take */
};

typedef LIST(struct arm) arm_list;

/* The constructs around the open block. */
struct scope {
    uint32_t depth;
    struct flow *end;          /* where the innermost one goes on */
    const struct vertex *root; /* that dominates its arm, if it is an if */

    const struct cycle *cycle;
    struct flow *loop_break, *loop_continue;

    struct flow *switch_break;      /* NULL if a loop is nearer */
    const struct vertex *case_root; /* what it does not dominate is reached by a break */
    const struct vertex *follows;   /* and so is this */
    const struct vertex *falls_to;  /* but not this, which starts the next case */
    struct flow *fall;
};

struct writer {
    struct arena *arena;
    struct random *random;
    struct structure structure;
    vertex_list vertices;
    uint32_t levels;
    struct structured_block **listed_by; /* by key: the latest block with a way for it */
};

static void run(struct writer *writer, const struct scope *scope, struct flow flow);
static struct flow place(struct writer *writer, const struct scope *scope,
                         struct structured_block *block, struct vertex *vertex);

static bool rarely(struct writer *writer)
{
    return random_below(writer->random, 6) == 0;
}

static struct structured_block *new_block(struct writer *writer)
{
    struct structured_block *block = arena_array(writer->arena, struct structured_block, 1);
    *block = (struct structured_block){
        .index = UINT32_MAX, .node = NO_NODE, .sets = {NO_KEY, NO_KEY}, .heading = NO_NODE};
    return block;
}

static struct structured_block *open_block(struct writer *writer, const struct scope *scope,
                                           struct structured_block *block)
{
    block->index = writer->structure.blocks.count;
    block->loops_around = scope->cycle ? scope->cycle->depth : 0;
    list_push(writer->arena, &writer->structure.blocks, block);
    if (writer->structure.depth < scope->depth)
        writer->structure.depth = scope->depth;
    return block;
}

static struct structured_block *link_blocks(struct structured_block *from,
                                            struct structured_block *to)
{
    to->sources++;
    if (to->index <= from->index)
        return to;
    if (!to->dominator)
        to->dominator = from;
    while (!structured_dominates(to->dominator, from))
        to->dominator = to->dominator->dominator;
    return to;
}

static struct structured_block *jump(struct structured_block *from, struct structured_block *to)
{
    from->ending = ENDS_WITH_JUMP;
    return from->otherwise = link_blocks(from, to);
}

static struct structured_block *next_block(struct writer *writer, const struct scope *scope,
                                           struct structured_block *block)
{
    return open_block(writer, scope, jump(block, new_block(writer)));
}

/* A loop's header has its one merge instruction already. */
static struct structured_block *plain_block(struct writer *writer, const struct scope *scope,
                                            struct structured_block *block)
{
    return block->merge || block->node != NO_NODE ? next_block(writer, scope, block) : block;
}

static void hold_node(struct writer *writer, struct structured_block *block, uint32_t node)
{
    block->node = node;
    block->ending = ENDS_AS_NODE;
    writer->structure.block_of[node] = block;
}

static void add_arcs(struct arc **list, struct arc *arcs)
{
    for (struct arc *arc = arcs, *next; arc; arc = next) {
        next = arc->next;
        arc->next = *list;
        *list = arc;
    }
}

/* Returns what goes on in the same construct: nothing. */
static struct flow leave(struct structured_block *block, struct arc *arcs, struct flow *to)
{
    jump(block, to->block); /* NOLINT(clang-analyzer-core.NullDereference): never the outermost */
    add_arcs(&to->arcs, arcs);
    return (struct flow){0};
}

static uint32_t count_arcs(const struct arc *arcs)
{
    uint32_t count = 0;
    for (; arcs; arcs = arcs->next)
        count++;
    return count;
}

/* An arc's key is set in the first block that it has to itself, or else where it starts. */
static void start_arc(struct arc *arc, uint32_t *setter)
{
    if (!arc->setter)
        arc->setter = setter;
    if (arc->to->node == NO_NODE)
        *arc->setter = arc->key;
}

static struct flow *exit_for(const struct scope *scope, const struct vertex *goal)
{
    const struct cycle *cycle = scope->cycle;
    if (cycle && (goal == cycle->header || goal == cycle->latch))
        return scope->loop_continue;
    if (!cycle_holds(cycle, goal->cycle))
        return scope->loop_break;
    bool stays = goal == scope->falls_to || (goal != scope->follows && scope->case_root &&
                                             vertex_dominates(scope->case_root, goal));
    return stays ? NULL : scope->switch_break;
}

/* Each loop takes a level, and a dispatch around each thing in it takes another. */
static bool has_room_for(const struct writer *writer, const struct scope *scope,
                         const struct vertex *vertex)
{
    uint32_t loops = vertex_is_header(vertex) ? vertex->cycle->height : 0;
    return scope->depth + 2 + 2 * loops <= writer->levels;
}

static struct arm arm_for(const struct writer *writer, const struct scope *scope, struct arc *arc,
                          uint32_t arrived)
{
    struct arm arm = {.arcs = arc, .exit = exit_for(scope, arc->to)};
    if (!arm.exit && arrived == arc->to->in.count && !arc->to->traits.is_last &&
        arc->to != scope->falls_to && has_room_for(writer, scope, arc->to))
        arm.vertex = arc->to;
    return arm;
}

static arm_list group_arcs(struct writer *writer, const struct scope *scope, struct arc *arcs)
{
    arm_list arms = {0};
    for (struct arc *arc = arcs; arc; arc = arc->next)
        arc->to->arrived = 0;
    for (struct arc *arc = arcs; arc; arc = arc->next)
        arc->to->arrived++;
    for (struct arc *arc = arcs, *next; arc; arc = next) {
        next = arc->next;
        arc->next = NULL;
        struct arm arm = arm_for(writer, scope, arc, arc->to->arrived);
        uint32_t i = 0;
        while (i < arms.count && (arms.at[i].vertex != arm.vertex || arms.at[i].exit != arm.exit))
            i++;
        if (i < arms.count)
            add_arcs(&arms.at[i].arcs, arc);
        else
            list_push(writer->arena, &arms, arm);
    }
    return arms;
}

/* A branch being written. */
struct fork {
    struct structured_block *block;
    const struct vertex *source; /* NULL for a dispatch */
    arm_list arms;
    bool is_switch;
};

static bool is_on_node(const struct fork *fork)
{
    return fork->source && fork->source->node != NO_NODE;
}

static uint32_t choice_of(const struct fork *fork, const struct arc *arc)
{
    return fork->source ? arc->choice : arc->key;
}

static bool has_one_choice(const struct fork *fork, const struct arm *arm)
{
    for (const struct arc *arc = arm->arcs; arc; arc = arc->next)
        if (choice_of(fork, arc) != choice_of(fork, arm->arcs))
            return false;
    return true;
}

/* The arm that needs no ways. Of a hub's two, the first is the true one, as of a node's. */
static const struct arm *default_arm(const struct fork *fork)
{
    if (is_on_node(fork))
        return NULL;
    const struct arm *arms = fork->arms.at;
    if (fork->source && !fork->is_switch)
        return &arms[arms[1].arcs != fork->source->out.at[0]];
    for (uint32_t i = 0; i < fork->arms.count; i++)
        if (!has_one_choice(fork, &arms[i]))
            return &arms[i];
    return &arms[fork->arms.count - 1];
}

static void add_ways(struct writer *writer, const struct fork *fork, struct arm *arm,
                     bool is_default, struct structured_block *target)
{
    struct structured_block *block = fork->block;
    link_blocks(block, target);
    if (is_default)
        block->otherwise = target;
    for (const struct arc *arc = arm->arcs; arc && !is_default; arc = arc->next) {
        uint32_t key = choice_of(fork, arc);
        if (writer->listed_by[key] != block)
            list_push(writer->arena, &block->ways, ((struct structured_way){key, target}));
        writer->listed_by[key] = block;
    }
}

static void send_arm(struct writer *writer, const struct fork *fork, struct arm *arm,
                     bool is_default, struct flow *to)
{
    add_ways(writer, fork, arm, is_default, to->block);
    if (fork->source)
        start_arc(arm->arcs,
                  &fork->block->sets[!fork->is_switch && arm->arcs != fork->source->out.at[0]]);
    add_arcs(&to->arcs, arm->arcs);
}

static struct flow enter(struct writer *writer, const struct scope *scope, const struct fork *fork,
                         struct arm *arm, bool is_default, struct flow flow)
{
    add_ways(writer, fork, arm, is_default, flow.block);
    open_block(writer, scope, flow.block);
    if (fork->source)
        start_arc(arm->arcs, flow.block->sets);
    add_arcs(&flow.arcs, arm->arcs);
    return flow;
}

static void swap_arms(struct arm *a, struct arm *b)
{
    struct arm first = *a;
    *a = *b;
    *b = first;
}

/* Cases can fall only forwards. Of an if's arms, the larger may go on from the merge block. */
static uint32_t arm_rank(const struct fork *fork, const struct arm *arm)
{
    if (fork->is_switch)
        return arm->arcs->to->order;
    return arm->vertex ? 1 + arm->vertex->dominated : !arm->exit;
}

static void sort_arms(struct fork *fork)
{
    struct arm *arms = fork->arms.at;
    for (uint32_t i = 1; i < fork->arms.count; i++)
        for (uint32_t j = i; j && arm_rank(fork, &arms[j]) < arm_rank(fork, &arms[j - 1]); j--)
            swap_arms(&arms[j], &arms[j - 1]);
}

/* Finds a later case whose node is reached only from the switch and from this one, and moves it
 * up to be the next. */
static struct vertex *find_fall_through(struct writer *writer, const struct scope *scope,
                                        struct fork *fork, uint32_t index)
{
    struct arm *arms = fork->arms.at;
    for (uint32_t i = index + 1; i < fork->arms.count; i++) {
        struct vertex *goal = arms[i].arcs->to;
        if (arms[i].vertex || arms[i].exit || goal->node == NO_NODE ||
            !has_one_choice(fork, &arms[i]))
            continue;
        uint32_t own = count_arcs(arms[i].arcs);
        uint32_t falling = 0;
        for (uint32_t j = 0; j < goal->in.count; j++)
            falling += vertex_dominates(arms[index].vertex, goal->in.at[j]->from);
        if (falling && arm_for(writer, scope, arms[i].arcs, own + falling).vertex) {
            swap_arms(&arms[index + 1], &arms[i]);
            return goal;
        }
    }
    return NULL;
}

static struct flow write_selection(struct writer *writer, const struct scope *scope,
                                   struct fork *fork)
{
    struct flow merge = {fork->block->merge = new_block(writer)};
    struct flow fallen = {0};
    const struct arc *default_arcs = is_on_node(fork) ? NULL : default_arm(fork)->arcs;
    bool leads_to_merge = false;
    for (uint32_t i = 0; i < fork->arms.count; i++) {
        struct arm *arm = &fork->arms.at[i];
        bool is_default = arm->arcs == default_arcs;
        bool goes_on = i + 1 == fork->arms.count && !merge.arcs && !rarely(writer);
        if (!fallen.arcs && !leads_to_merge && (goes_on || (!arm->vertex && !arm->exit))) {
            leads_to_merge = true;
            send_arm(writer, fork, arm, is_default, &merge);
            continue;
        }
        if (arm->exit && !fork->is_switch && !i && !rarely(writer)) {
            send_arm(writer, fork, arm, is_default, arm->exit);
            continue;
        }
        struct scope inner = *scope;
        inner.depth++;
        inner.end = &merge;
        struct flow flow = enter(writer, &inner, fork, arm, is_default,
                                 fallen.arcs ? fallen : (struct flow){new_block(writer)});
        if (fallen.arcs && count_arcs(flow.arcs) == flow.arcs->to->in.count)
            arm->vertex = flow.arcs->to;
        fallen = (struct flow){0};
        inner.root = fork->is_switch ? NULL : arm->vertex;
        if (fork->is_switch) {
            inner.switch_break = &merge;
            inner.case_root = arm->vertex;
            inner.follows = NULL;
            inner.falls_to = arm->vertex ? find_fall_through(writer, scope, fork, i) : NULL;
            if (inner.falls_to) {
                fallen.block = new_block(writer);
                inner.fall = &fallen;
            }
        }
        run(writer, &inner, arm->vertex ? place(writer, &inner, flow.block, arm->vertex) : flow);
    }
    open_block(writer, scope, merge.block);
    return merge;
}

/* An if may also be left early, by a branch in no further construct. */
static struct flow *early_exit(const struct scope *scope, const struct arm *arm)
{
    if (arm->exit || arm->vertex || !scope->root)
        return arm->exit;
    for (const struct arc *arc = arm->arcs; arc; arc = arc->next)
        if (vertex_dominates(scope->root, arc->to))
            return NULL;
    return scope->end;
}

static struct flow write_fork(struct writer *writer, const struct scope *scope, struct fork fork)
{
    sort_arms(&fork);
    struct arm *arms = fork.arms.at;
    struct flow *exit = fork.is_switch ? NULL : early_exit(scope, arms);
    bool is_latch = fork.source && scope->cycle && fork.source == scope->cycle->latch;
    bool needs_merge = !is_latch && (!exit || (!arms->exit && !rarely(writer)) ||
                                     (arms[1].vertex && rarely(writer)));
    if (needs_merge || fork.block->node != NO_NODE)
        fork.block = plain_block(writer, scope, fork.block);
    fork.block->ending = fork.is_switch ? ENDS_SWITCHING_ON_KEY : ENDS_TESTING_KEY;
    if (fork.source && fork.source->node != NO_NODE)
        hold_node(writer, fork.block, fork.source->node);
    if (needs_merge)
        return write_selection(writer, scope, &fork);

    const struct arm *otherwise = default_arm(&fork);
    send_arm(writer, &fork, &arms[0], otherwise == &arms[0], exit);
    if (!arms[1].exit || arms[1].exit == exit)
        return enter(writer, scope, &fork, &arms[1], otherwise == &arms[1],
                     (struct flow){new_block(writer)});
    send_arm(writer, &fork, &arms[1], otherwise == &arms[1], arms[1].exit);
    return (struct flow){0};
}

/* Returns what goes on after it in the same construct. */
static struct flow write_vertex(struct writer *writer, const struct scope *scope,
                                struct structured_block *block, struct vertex *vertex)
{
    if (vertex->out.count > 1) {
        struct fork fork = {block, vertex, .is_switch = vertex->traits.is_switch};
        if (vertex->node == NO_NODE)
            fork.is_switch = vertex->out.count > 2 || rarely(writer);
        for (uint32_t i = 0; i < vertex->out.count; i++)
            list_push(writer->arena, &fork.arms, arm_for(writer, scope, vertex->out.at[i], 1));
        return write_fork(writer, scope, fork);
    }
    if (block->node != NO_NODE)
        block = next_block(writer, scope, block);
    hold_node(writer, block, vertex->node);
    if (!vertex->out.count)
        return (struct flow){0};
    start_arc(vertex->out.at[0], block->sets);
    return (struct flow){block, vertex->out.at[0]};
}

static struct flow write_loop(struct writer *writer, const struct scope *scope,
                              struct structured_block *before, const struct cycle *cycle)
{
    /* A key must not be set again on each trip, and only a join can set none. spirv-val 2023.1
     * refuses a break from a switch to a merge block that is its own continue target. */
    bool may_head = before->sources > 1 && !before->merge && before->node == NO_NODE &&
                    cycle->latch != cycle->header && rarely(writer);
    struct structured_block *header = may_head ? before : next_block(writer, scope, before);
    struct flow merge = {header->merge = new_block(writer)};
    struct flow next = {cycle->latch == cycle->header ? header : new_block(writer)};
    header->continue_target = next.block;
    header->heading = cycle->header->node;
    struct scope body = {scope->depth + 1, .cycle = cycle, .loop_break = &merge,
                         .loop_continue = &next};
    if (next.block != header) {
        struct structured_block *first =
            rarely(writer) ? next_block(writer, &body, header) : header;
        run(writer, &body, write_vertex(writer, &body, first, cycle->header));
        open_block(writer, &body, next.block);
    }
    struct flow back = {header};
    body.loop_continue = &back;
    if (cycle->latch)
        run(writer, &body, write_vertex(writer, &body, next.block, cycle->latch));
    else
        jump(next.block, header);
    open_block(writer, scope, merge.block);
    return merge;
}

/* The last join that only `vertex` dominates, if the way there crosses another. */
static const struct vertex *crossing_join(const struct writer *writer, const struct scope *scope,
                                          const struct vertex *vertex)
{
    const struct vertex *last = NULL;
    uint32_t joins = 0;
    for (uint32_t i = vertex->order + 1; i < writer->vertices.count; i++) {
        const struct vertex *join = writer->vertices.at[i];
        if (join->dominator == vertex && join->in.count > 1 && !exit_for(scope, join)) {
            last = join;
            joins++;
        }
    }
    return joins > 1 ? last : NULL;
}

static struct flow place(struct writer *writer, const struct scope *scope,
                         struct structured_block *block, struct vertex *vertex)
{
    if (vertex_is_header(vertex))
        return write_loop(writer, scope, block, vertex->cycle);
    struct scope inner = *scope;
    inner.depth++;
    bool may_wrap = vertex->out.count > 1 && has_room_for(writer, &inner, vertex) &&
                    random_below(writer->random, 2);
    inner.follows = may_wrap ? crossing_join(writer, scope, vertex) : NULL;
    if (!inner.follows)
        return write_vertex(writer, scope, block, vertex);

    /* A switch with only a default, so that a break can jump over the earlier joins. */
    block = plain_block(writer, scope, block);
    struct flow merge = {block->merge = new_block(writer)};
    inner.end = inner.switch_break = &merge;
    inner.root = inner.falls_to = NULL;
    inner.case_root = vertex;
    struct structured_block *first = next_block(writer, &inner, block);
    block->ending = ENDS_SWITCHING_ON_KEY;
    run(writer, &inner, write_vertex(writer, &inner, first, vertex));
    open_block(writer, scope, merge.block);
    return merge;
}

static struct flow write_dispatch(struct writer *writer, const struct scope *scope,
                                  struct structured_block *block, arm_list arms)
{
    struct fork fork = {block, .arms = arms};
    fork.is_switch = arms.count > 2 || rarely(writer) ||
                     (!has_one_choice(&fork, &arms.at[0]) && !has_one_choice(&fork, &arms.at[1]));
    /* A new switch cannot break out of the one around it, so it would part nothing. */
    bool is_useless = fork.is_switch;
    for (uint32_t i = 0; i < arms.count; i++)
        is_useless &=
            !arms.at[i].vertex && (!arms.at[i].exit || arms.at[i].exit == scope->switch_break);
    if (is_useless) {
        add_arcs(&arms.at[0].arcs, arms.at[1].arcs);
        return leave(block, arms.at[0].arcs, scope->end);
    }
    for (uint32_t i = 0; i < arms.count; i++)
        for (struct arc *arc = arms.at[i].arcs; arc; arc = arc->next)
            *arc->setter = arc->key;
    return write_fork(writer, scope, fork);
}

/* Writes the rest of a construct's arm. */
static void run(struct writer *writer, const struct scope *scope, struct flow flow)
{
    while (flow.arcs) {
        arm_list arms = group_arcs(writer, scope, flow.arcs);
        const struct arm *arm = arms.at;
        if (arms.count > 1) {
            flow = write_dispatch(writer, scope, flow.block, arms);
        } else if (arm->vertex || !scope->depth) {
            flow = place(writer, scope, flow.block, arm->arcs->to);
        } else {
            struct flow *to = arm->exit ? arm->exit : scope->end;
            bool falls = to == scope->switch_break && !arm->exit && scope->falls_to;
            for (const struct arc *arc = arm->arcs; arc; arc = arc->next)
                falls &= arc->to == scope->falls_to;
            flow = leave(flow.block, arm->arcs, falls ? scope->fall : to);
        }
    }
}

struct structure structurize(struct arena *arena, struct random *random, const struct graph *graph,
                             uint32_t levels)
{
    struct forest forest = forest_of(arena, random, graph, levels / 2 - 1);
    struct writer writer = {
        .arena = arena,
        .random = random,
        .structure = {.block_of = arena_array(arena, struct structured_block *, graph->count),
                      .is_irreducible = forest.is_irreducible},
        .vertices = forest.vertices,
        .levels = levels,
        .listed_by = arena_zeroed(arena, struct structured_block *, forest.key_count),
    };
    struct scope scope = {0};
    struct structured_block *first = open_block(&writer, &scope, new_block(&writer));
    run(&writer, &scope, write_vertex(&writer, &scope, first, forest.vertices.at[0]));
    return writer.structure;
}
