/* The nodes run in the same order as before, so facts about blocks and values stay true. Which
 * invocations run them together may change, so convergent code is left alone. */
#include "mutator/analysis/uniformity.h"
#include "mutator/edit/blocks.h"
#include "mutator/edit/calls.h"
#include "mutator/steps/structure/layout.h"

enum {
    MOST_BLOCKS = 64,
    MOST_INSTRUCTIONS = 1024,
    MOST_THROUGH_PHIS = 4, /* values that the budget is asked for; more if those take less */
};

/* The most that a value takes in a variable: once, and for each store or load. */
static const struct growth variable = {.words = 15, .ids = 4};
static const struct growth access = {.words = 4, .ids = 1};

struct plan {
    block_list nodes, unreachable; /* a node's `number` is its index, until the edit */
    struct graph graph;
    struct layout layout;
    inst_list phis;
    inst_list stranded; /* values that no longer dominate all their uses */
    struct growth growth, spare;
    double repeats;
};

static bool can_move(const struct inst *inst)
{
    if (inst->flags & INST_PINNED)
        return false;
    if (inst->op == SpvOpPhi)
        return value_is_plain(inst) && has_only_precision_decorations(inst);
    /* Debug information says where in the old structure it is. */
    return inst->op == SpvOpVariable || inst_is_line(inst) || !inst_is_prologue(inst);
}

static bool list_blocks(struct plan *plan, const struct function *function)
{
    struct arena *scratch = function->module->scratch;
    uint32_t instructions = 0;
    foreach_block (block, function) {
        instructions += block->size;
        if (plan->nodes.count + plan->unreachable.count == MOST_BLOCKS ||
            instructions > MOST_INSTRUCTIONS)
            return false;
        foreach_inst (inst, block)
            if (!can_move(inst))
                return false;
        block_list *list = block_is_reachable(block) ? &plan->nodes : &plan->unreachable;
        list_push(scratch, list, block);
        if (block_runs_per_call(block) > plan->repeats)
            plan->repeats = block_runs_per_call(block);
    }
    for (uint32_t i = 0; i < plan->nodes.count; i++)
        plan->nodes.at[i]->number = i;
    return plan->nodes.count > 0;
}

static bool read_graph(struct plan *plan, struct module *module)
{
    plan->graph = (struct graph){
        arena_zeroed(module->scratch, struct graph_node, plan->nodes.count), plan->nodes.count};
    for (uint32_t i = 0; i < plan->nodes.count; i++) {
        const struct block *block = plan->nodes.at[i];
        struct graph_node *node = &plan->graph.nodes[i];
        uint32_t mark = module_new_mark(module);
        foreach_successor (successor, block) {
            if (!successor->number || block_leads_nowhere(block))
                return false;
            if (successor->mark != mark)
                list_push(module->scratch, &node->successors, successor->number);
            successor->mark = mark;
        }
        node->is_switch = block->last->op == SpvOpSwitch && node->successors.count > 1;
        foreach_inst (inst, block)
            node->is_costly |= inst->op == SpvOpFunctionCall;
    }
    return true;
}

static bool plan_uses(struct plan *plan, struct inst *value)
{
    struct structured_block *const *block_of = plan->layout.structure.block_of;
    uint32_t count = 0;
    foreach_use (use, value) {
        const struct block *reader = use_block(use);
        if (!reader || reader->function != value->block->function)
            return false;
        if (!block_is_reachable(reader) || !block_is_reachable(use->user->block))
            continue;
        if (!dominates(value->block, reader))
            return false;
        count += !structured_dominates(block_of[value->block->number], block_of[reader->number]);
    }
    if (!count)
        return true;
    list_push(block_module(value->block)->scratch, &plan->stranded, value);
    growth_add(&plan->growth, variable, 1);
    growth_add(&plan->growth, access, count);
    return value_is_plain(value);
}

/* Only an invalid phi disagrees with its predecessors. */
static bool plan_phi(struct plan *plan, struct inst *phi)
{
    block_list sources = block_predecessors(phi->block);
    for (uint32_t i = 0; i < sources.count; i++) {
        const struct inst *value = phi_value_from(phi, sources.at[i]);
        if (!value || value->type != phi->type)
            return false;
    }
    list_push(block_module(phi->block)->scratch, &plan->phis, phi);
    growth_add(&plan->growth, variable, 1);
    growth_add(&plan->growth, access, sources.count);
    return sources.count && phi->word_count == 2 * sources.count;
}

static bool plan_values(struct plan *plan, const struct function *function)
{
    foreach_block (block, function)
        foreach_inst (inst, block) {
            if (inst->op == SpvOpLabel) {
                foreach_use (use, inst)
                    if (!use_is_edge(use) && use->user->op != SpvOpPhi &&
                        (!use->user->block || use->user != block_merge(use->user->block)))
                        return false;
            } else if (!plan_uses(plan, inst) ||
                       (inst->op == SpvOpPhi && block_is_reachable(block) &&
                        !plan_phi(plan, inst))) {
                return false;
            }
        }
    uint32_t values = plan->phis.count + plan->stranded.count;
    growth_add(&plan->spare, plan->layout.phis,
               values < MOST_THROUGH_PHIS ? values : MOST_THROUGH_PHIS);
    growth_add(&plan->growth, plan->spare, 1);
    growth_add(&plan->growth, plan->layout.growth, 1);
    plan->growth.nesting = plan->layout.growth.nesting;
    return true;
}

/* Phis still name the blocks that go, until they go too. */
static void forget_structure(const struct plan *plan, struct module *module)
{
    for (uint32_t i = 0; i < plan->nodes.count; i++)
        if (block_merge(plan->nodes.at[i]))
            inst_remove(module, block_merge(plan->nodes.at[i]));
    for (uint32_t i = 0; i < plan->unreachable.count; i++)
        remove_block(plan->unreachable.at[i]);
}

static struct carrier open_carrier(struct step_context *cx, const struct plan *plan,
                                   struct inst *type, struct growth most)
{
    bool has_room = cx->module->word_count + plan->layout.phis.words <= most.words &&
                    cx->module->bound + plan->layout.phis.ids <= most.ids;
    return carrier_open(plan->layout.blocks, type, !has_room || one_in(cx, 6));
}

static void carry_stranded(const struct layout *layout, struct carrier carrier, struct inst *value)
{
    struct structured_block *const *blocks = layout->structure.blocks.at;
    LIST(struct use *) uses = {0};
    foreach_use (use, value)
        if (!inst_is_removed(use_block(use)->label) &&
            !structured_dominates(blocks[value->block->number], blocks[use_block(use)->number]))
            list_push(block_module(value->block)->scratch, &uses, use);
    carrier_set(&carrier, value->block, value);
    for (uint32_t i = 0; i < uses.count; i++)
        use_replace(uses.at[i], carrier_get(&carrier, use_block(uses.at[i])));
}

static void carry_phi(struct carrier carrier, struct inst *phi)
{
    for (uint32_t i = 0; i < phi->word_count; i += 2)
        if (!inst_is_removed(operand(phi, i + 1)))
            carrier_set(&carrier, operand(phi, i + 1)->block, operand(phi, i));
    struct inst *value = carrier_get(&carrier, phi->block);
    struct builder b = builder_before(first_code_of(phi->block));
    if (!value->block) /* not every use accepts a constant */
        value = build(&b, SpvOpCopyObject, phi->type, ID(value));
    inst_replace_uses(phi, value);
    inst_remove(b.module, phi);
}

/* The phis come last, when each of their values is available where the old edge starts. */
static void carry_values(struct step_context *cx, const struct plan *plan)
{
    struct growth most = {cx->module->word_count, cx->module->bound};
    growth_add(&most, plan->spare, 1);
    for (uint32_t i = 0; i < plan->stranded.count; i++) {
        struct inst *value = plan->stranded.at[i];
        carry_stranded(&plan->layout, open_carrier(cx, plan, value->type, most), value);
    }
    for (uint32_t i = 0; i < plan->phis.count; i++)
        carry_phi(open_carrier(cx, plan, plan->phis.at[i]->type, most), plan->phis.at[i]);
}

/* The estimate moves to the loop's new header. */
static void move_trips(const struct plan *plan)
{
    const struct layout *layout = &plan->layout;
    for (uint32_t i = 0; i < layout->blocks.count; i++) {
        uint32_t heading = layout->structure.blocks.at[i]->heading;
        if (heading != NO_NODE)
            layout->blocks.at[i]->trips = plan->nodes.at[heading]->trips;
    }
    for (uint32_t i = 0; i < plan->nodes.count; i++)
        if (!block_is_loop_header(plan->nodes.at[i]))
            plan->nodes.at[i]->trips = 0;
}

static bool restructure_function(struct step_context *cx, struct inst *site)
{
    struct function *function = site->block->function;
    struct plan plan = {.repeats = 1};
    if (!module_is_shader(cx->module) || function->opaque || !may_grow_for_good(cx) ||
        !list_blocks(&plan, function) || !read_graph(&plan, cx->module) ||
        function_is_convergent(function) || !layout_plan(cx, &plan.graph, 0, &plan.layout) ||
        !plan_values(&plan, function) ||
        !may_grow_repeated(cx, plan.nodes.at[0], plan.repeats, plan.growth))
        return false;

    forget_structure(&plan, cx->module);
    layout_apply(cx, &plan.layout, plan.nodes);
    carry_values(cx, &plan);
    move_trips(&plan);
    function_flow_edited(function);
    cx->module->cost.known = false;
    return true;
}

static bool site_is_merge(const struct inst *inst)
{
    return site_is_selection_merge(inst) || site_is_loop_merge(inst);
}

const struct step step_restructure_function = {
    .summary = "Forgets a function's constructs, and structurizes its control-flow graph afresh.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .is_costly = true,
    .sites = site_is_merge,
    .apply = restructure_function,
};
