#include "mutator/steps/structure/walk_code.h"

/* Upper bounds, with constants, and with the loads and stores of a hash and count in variables. */
static const struct growth plain_node = {.words = 44, .ids = 8, .blocks = 1};
static const struct growth decision_code = {.words = 24, .ids = 4};
static const struct growth surroundings = {.words = 160, .ids = 40, .blocks = 1};

/* What a node reads as it starts, and leaves as it ends. */
struct state {
    struct inst *first, *last;
};

static bool is_inline(const struct graph *graph)
{
    return graph->nodes[graph->count - 1].is_last;
}

bool walk_code_plan(struct step_context *cx, const struct graph *graph, uint32_t depth,
                    struct walk_code *code)
{
    *code = (struct walk_code){0};
    if (!layout_plan(cx, graph, depth, &code->layout))
        return false;
    code->walk = walk_plan(cx->module->scratch, &cx->random, graph);
    code->growth = code->layout.growth;
    code->growth.calls = !is_inline(graph);
    growth_add(&code->growth, surroundings, 1);
    growth_add(&code->growth, code->layout.phis, 1 + code->walk.has_limit);
    growth_add(&code->growth, plain_node, graph->count - 1);
    for (uint32_t i = 1; i < graph->count; i++) {
        growth_add(&code->growth, decision_code, graph->nodes[i].successors.count > 1);
        if (graph->nodes[i].is_switch)
            code->growth.words += 2 * decision_case_count(&code->walk.decisions[i]);
    }
    return true;
}

static struct inst *build_with_word(struct builder *b, SpvOp op, struct inst *value, uint32_t word)
{
    struct inst *constant = constant_uint32(b->module, word);
    struct inst *type =
        op == SpvOpULessThan || op == SpvOpIEqual ? type_bool(b->module) : constant->type;
    return build(b, op, type, ID(value), ID(constant));
}

static struct inst *build_decision_word(struct builder *b, const struct walk *walk, uint32_t node,
                                        struct inst *hash, struct inst *count)
{
    const struct decision *decision = &walk->decisions[node];
    if (decision->by == DECIDES_BY_HASH)
        return hash;
    struct inst *homeward = constant_uint32(b->module, decision->homeward);
    if (decision->by == DECIDES_HOMEWARD)
        return homeward;
    struct inst *is_free = build_with_word(b, SpvOpULessThan, count, walk->limit);
    return build(b, SpvOpSelect, hash->type, ID(is_free), ID(hash), ID(homeward));
}

static void build_decision(struct step_context *cx, struct builder *b,
                           const struct graph_node *node, const struct decision *decision,
                           struct inst *word, block_list nodes)
{
    const uint32_t *successors = node->successors.at;
    if (!node->is_switch) {
        struct inst *test = build_with_word(b, SpvOpULessThan, word, decision->threshold);
        build(b, SpvOpBranchConditional, NULL, ID(test), ID(nodes.at[successors[0]]->label),
              ID(nodes.at[successors[1]]->label));
        return;
    }
    uint32_t fallback = pick_below(cx, node->successors.count);
    struct args args = args_new(cx->module, 2 + 2 * decision_case_count(decision));
    args_add(&args, ID(build_with_word(b, SpvOpShiftRightLogical, word, decision->shift)));
    args_add(&args, ID(nodes.at[successors[fallback]]->label));
    for (uint32_t i = 0; i < decision_case_count(decision); i++) {
        if (decision->cases[i] == fallback && !one_in(cx, 4))
            continue;
        args_add(&args, LITERAL(i));
        args_add(&args, ID(nodes.at[successors[decision->cases[i]]]->label));
    }
    build_args(b, SpvOpSwitch, NULL, args);
}

/* Each state's `first` instruction reads a placeholder. */
static void build_node(struct step_context *cx, const struct walk_code *code, uint32_t index,
                       struct state *hash, struct state *count)
{
    block_list nodes = code->nodes;
    const struct graph_node *node = &code->layout.graph->nodes[index];
    struct builder b = builder_after(nodes.at[index]->label);
    struct inst *zero = constant_uint32(cx->module, 0);
    hash->first = build_with_word(&b, SpvOpBitwiseXor, zero, index);
    hash->last = build_with_word(&b, SpvOpIMul, hash->first, WALK_MULTIPLIER);
    if (code->walk.has_limit && node->successors.count)
        count->first = count->last = build_with_word(&b, SpvOpIAdd, zero, 1);

    if (node->successors.count > 1) {
        struct inst *word = build_decision_word(&b, &code->walk, index, hash->last, count->last);
        build_decision(cx, &b, node, &code->walk.decisions[index], word, nodes);
    } else if (node->successors.count) {
        build(&b, SpvOpBranch, NULL, ID(nodes.at[node->successors.at[0]]->label));
    } else if (!node->is_last) {
        build(&b, SpvOpReturnValue, NULL, ID(hash->last));
    }
}

static void carry_state(struct step_context *cx, const struct layout *layout, block_list nodes,
                        const struct state *states)
{
    struct carrier carrier = carrier_open(layout->blocks, states->last->type, one_in(cx, 4));
    for (uint32_t i = 0; i < nodes.count; i++)
        if (layout->graph->nodes[i].successors.count)
            carrier_set(&carrier, nodes.at[i], states[i].last);
    for (uint32_t i = 0; i < nodes.count; i++)
        if (states[i].first)
            use_replace(states[i].first->operands, carrier_get(&carrier, nodes.at[i]));
}

/* `start` has no terminator yet. Returns the hash of the last node. */
static struct inst *build_nodes(struct step_context *cx, struct walk_code *code,
                                struct block *start, struct inst *seed)
{
    struct layout *layout = &code->layout;
    uint32_t count = layout->graph->count;
    struct state *hashes = arena_zeroed(cx->module->scratch, struct state, count);
    struct state *counts = arena_zeroed(cx->module->scratch, struct state, count);
    hashes->last = seed;
    counts->last = constant_uint32(cx->module, 0);
    struct builder b = builder_after(start->last);
    for (uint32_t i = 0; i < count; i++)
        list_push(cx->module->scratch, &code->nodes, i ? build_block(&b) : start);
    block_list nodes = code->nodes;
    b = builder_after(start->last);
    build(&b, SpvOpBranch, NULL, ID(nodes.at[layout->graph->nodes->successors.at[0]]->label));
    code->hashes = arena_zeroed(cx->module->scratch, struct inst *, count);
    for (uint32_t i = 1; i < count; i++) {
        build_node(cx, code, i, &hashes[i], &counts[i]);
        code->hashes[i] = hashes[i].last;
    }

    layout_apply(cx, layout, nodes);
    carry_state(cx, layout, nodes, hashes);
    if (code->walk.has_limit)
        carry_state(cx, layout, nodes, counts);
    /* The limit bounds the trips of all the loops together. */
    for (uint32_t i = 0; i < layout->blocks.count; i++)
        if (block_is_loop_header(layout->blocks.at[i]))
            layout->blocks.at[i]->trips =
                layout->structure.blocks.at[i]->loops_around ? 1 : code->walk.most_steps;
    return hashes[count - 1].last;
}

static struct inst *build_hash(struct step_context *cx, struct walk_code *code, struct builder *b,
                               struct inst *seed)
{
    if (is_inline(code->layout.graph)) {
        struct inst *hash = build_nodes(cx, code, b->after->block, seed);
        *b = builder_after(hash->block->last);
        return hash;
    }
    struct builder inner = *b;
    struct inst *type =
        intern(cx->module, SpvOpTypeFunction, NULL, ARGS(ID(seed->type), ID(seed->type)));
    struct function *function = build_function(&inner, type);
    struct inst *parameter = build_args(&inner, SpvOpFunctionParameter, seed->type, NO_ARGS);
    build_nodes(cx, code, build_block(&inner), parameter);
    return build(b, SpvOpFunctionCall, seed->type, ID(function_definition(function)), ID(seed));
}

struct walk_result walk_code_build(struct step_context *cx, struct walk_code *code,
                                   struct builder *b, struct inst *seed, struct inst *index)
{
    const struct walk *walk = &code->walk;
    struct inst *expected = constant_uint32(cx->module, walk->expected[0]);
    if (index) {
        struct inst *lane = build_with_word(b, SpvOpBitwiseAnd, index, WALK_LANES - 1);
        seed = build(b, SpvOpIAdd, seed->type, ID(seed), ID(lane));
        for (uint32_t i = 1; i < WALK_LANES; i++) {
            struct inst *is_here = build_with_word(b, SpvOpIEqual, lane, i);
            struct inst *own = constant_uint32(cx->module, walk->expected[i]);
            expected = build(b, SpvOpSelect, own->type, ID(is_here), ID(own), ID(expected));
        }
    }
    struct inst *hash = build_hash(cx, code, b, seed);
    return (struct walk_result){
        hash, build(b, SpvOpIEqual, type_bool(cx->module), ID(hash), ID(expected))};
}
