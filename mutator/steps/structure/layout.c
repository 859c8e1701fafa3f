#include "mutator/steps/structure/layout.h"

enum {
    MOST_LEVELS = 64
};

/* Upper bounds, with the constants that each may need. */
static const struct growth added_block = {.words = 4, .ids = 1, .blocks = 1};
static const struct growth merge_instruction = {.words = 4};
static const struct growth key_set = {.words = 10, .ids = 2};
static const struct growth key_test = {.words = 16, .ids = 3};
static const struct growth key_case = {.words = 2};

bool layout_plan(struct step_context *cx, const struct graph *graph, uint32_t depth,
                 struct layout *layout)
{
    if (cx->budget->nesting < depth + FEWEST_STRUCTURE_LEVELS)
        return false;
    uint32_t levels = cx->budget->nesting - depth;
    if (levels > MOST_LEVELS)
        levels = MOST_LEVELS;
    *layout = (struct layout){graph, structurize(cx->module->scratch, &cx->random, graph, levels)};
    layout->growth.nesting = layout->structure.depth;
    bool has_selector = false;
    for (uint32_t i = 0; i < layout->structure.blocks.count; i++) {
        const struct structured_block *block = layout->structure.blocks.at[i];
        struct growth *growth = &layout->growth;
        growth_add(growth, added_block, block->node == NO_NODE);
        growth_add(growth, merge_instruction, block->merge != NULL);
        growth_add(growth, key_set, block->sets[0] != NO_KEY);
        growth_add(growth, key_set, block->sets[1] != NO_KEY);
        growth_add(growth, key_test, block->ending >= ENDS_TESTING_KEY);
        growth_add(growth, key_case, structured_reads_selector(block) ? block->ways.count : 0);
        growth_add(&layout->phis, (struct growth){3 + 2 * block->sources, 1}, block->sources > 1);
        has_selector |= structured_reads_selector(block);
    }
    growth_add(&layout->growth, layout->phis, has_selector);
    return true;
}

static struct inst *label_of(const struct layout *layout, const struct structured_block *block)
{
    return layout->blocks.at[block->index]->label;
}

static void arrange_blocks(struct layout *layout, block_list nodes)
{
    struct block *previous = nodes.at[0];
    struct module *module = block_module(previous);
    bool is_dead = previous->dead;
    list_push(module->scratch, &layout->blocks, previous);
    for (uint32_t i = 1; i < layout->structure.blocks.count; i++) {
        uint32_t node = layout->structure.blocks.at[i]->node;
        struct builder b = builder_after(previous->last);
        if (node == NO_NODE) {
            previous = build_block(&b);
            previous->dead = is_dead;
            build_args(&b, SpvOpUnreachable, NULL, NO_ARGS);
        } else {
            previous = nodes.at[node];
            inst_splice_after(previous->label, previous->last, b.after);
        }
        list_push(module->scratch, &layout->blocks, previous);
    }
}

/* Cases come in the order of the ways, each with the literals that led to its successor. */
static void redirect_node(const struct layout *layout, const struct structured_block *block,
                          block_list nodes)
{
    struct inst *branch = nodes.at[block->node]->last;
    struct module *module = block_module(branch->block);
    bool is_switch = branch->op == SpvOpSwitch;
    struct args old = args_of(module, branch, 0);
    struct args args = args_of(module, branch, 0);
    args.count = is_switch ? 2 : args.count;
    for (uint32_t i = 0; i < block->ways.count; i++) {
        struct structured_way way = block->ways.at[i];
        const struct inst *successor =
            nodes.at[layout->graph->nodes[block->node].successors.at[way.key]]->label;
        for (uint32_t at = 1, literal = 1; at < old.count; at++) {
            if (old.at[at].value == successor && (!is_switch || at == 1)) {
                args.at[at] = ID(label_of(layout, way.to));
            } else if (old.at[at].value == successor) {
                while (literal < at)
                    args_add(&args, old.at[literal++]);
                args_add(&args, ID(label_of(layout, way.to)));
            }
            literal = old.at[at].value ? at + 1 : literal;
        }
    }
    inst_rewrite(module, branch, branch->op, args);
}

/* What reads the selector gets a zero for now. */
static void end_on_selector(struct step_context *cx, const struct layout *layout,
                            const struct structured_block *block)
{
    struct inst *end = layout->blocks.at[block->index]->last;
    struct inst *selector = constant_uint32(cx->module, 0);
    if (block->ending == ENDS_TESTING_KEY) {
        struct builder b = builder_before(end);
        struct inst *key = constant_uint32(cx->module, block->ways.at[0].key);
        struct inst *test = build(&b, SpvOpIEqual, type_bool(cx->module), ID(selector), ID(key));
        inst_rewrite(cx->module, end, SpvOpBranchConditional,
                     ARGS(ID(test), ID(label_of(layout, block->ways.at[0].to)),
                          ID(label_of(layout, block->otherwise))));
        return;
    }
    struct args args = args_new(cx->module, 2 + 2 * block->ways.count);
    args_add(&args, ID(selector));
    args_add(&args, ID(label_of(layout, block->otherwise)));
    for (uint32_t i = 0; i < block->ways.count; i++) {
        args_add(&args, LITERAL(block->ways.at[i].key));
        args_add(&args, ID(label_of(layout, block->ways.at[i].to)));
    }
    inst_rewrite(cx->module, end, SpvOpSwitch, args);
}

static void end_block(struct step_context *cx, const struct layout *layout,
                      const struct structured_block *block, block_list nodes)
{
    struct inst *end = layout->blocks.at[block->index]->last;
    if (block->ending == ENDS_WITH_JUMP)
        inst_rewrite(cx->module, end, SpvOpBranch, ARGS(ID(label_of(layout, block->otherwise))));
    else if (block->ending >= ENDS_TESTING_KEY)
        end_on_selector(cx, layout, block);
    else if (block->ways.count)
        redirect_node(layout, block, nodes);

    struct builder b = builder_before(end);
    if (block->continue_target)
        build(&b, SpvOpLoopMerge, NULL, ID(label_of(layout, block->merge)),
              ID(label_of(layout, block->continue_target)), LITERAL(SpvLoopControlMaskNone));
    else if (block->merge)
        build(&b, SpvOpSelectionMerge, NULL, ID(label_of(layout, block->merge)),
              LITERAL(SpvSelectionControlMaskNone));
}

static struct inst *build_key(struct block *block, const uint32_t keys[2])
{
    struct builder b = builder_before(block->last);
    struct inst *key = constant_uint32(b.module, keys[keys[0] == NO_KEY]);
    if (keys[0] == NO_KEY || keys[1] == NO_KEY)
        return key;
    struct inst *other = constant_uint32(b.module, keys[1]);
    return build(&b, SpvOpSelect, key->type, ID(operand(block->last, 0)), ID(key), ID(other));
}

static void carry_selector(struct step_context *cx, const struct layout *layout)
{
    struct carrier selector = carrier_open(layout->blocks, type_uint32(cx->module), one_in(cx, 4));
    for (uint32_t i = 0; i < layout->blocks.count; i++) {
        const uint32_t *keys = layout->structure.blocks.at[i]->sets;
        if (keys[0] != NO_KEY || keys[1] != NO_KEY)
            carrier_set(&selector, layout->blocks.at[i], build_key(layout->blocks.at[i], keys));
    }
    for (uint32_t i = 0; i < layout->blocks.count; i++) {
        struct inst *end = layout->blocks.at[i]->last;
        struct inst *reader = end->op == SpvOpBranchConditional ? operand(end, 0) : end;
        if (structured_reads_selector(layout->structure.blocks.at[i]))
            use_replace(reader->operands, carrier_get(&selector, layout->blocks.at[i]));
    }
}

void layout_apply(struct step_context *cx, struct layout *layout, block_list nodes)
{
    arrange_blocks(layout, nodes);
    for (uint32_t i = 0; i < layout->blocks.count; i++)
        end_block(cx, layout, layout->structure.blocks.at[i], nodes);
    carry_selector(cx, layout);
}
