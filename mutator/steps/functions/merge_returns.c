/* The body goes in a loop of one trip, and each return becomes a break. One inside other loops
 * leaves them in turn: at each merge block, phis say whether it is under way, and with what.
 *
 * An invocation that is returning runs only those phis and branches, so the same invocations
 * reach convergent code together. */
#include "mutator/edit/blocks.h"
#include "mutator/edit/calls.h"
#include "mutator/steps/step.h"

enum {
    MOST_BLOCKS = 96,
    MOST_JUMPS = 16
};

/* An edge to be: from a return, or onwards from the merge block of a loop that holds one. */
struct jump {
    struct block *from;
    struct block *to; /* the merge block of the loop around it, or NULL for the function's exit */
    struct inst *returning, *value;
};

struct plan {
    struct jump jumps[MOST_JUMPS]; /* the returns come first */
    uint32_t count, return_count;
    struct inst *type;
    struct block *last;
    struct growth growth;
    double repeats;
};

/* Its phis get arbitrary values on the new edges, which would falsify a synonym. Other code must
 * not run there, so only phis may come before the split. */
static bool can_pass_through(const struct block *merge, struct growth *growth)
{
    const struct inst *code = first_code_of(merge);
    if (block_is_crowded(merge) || !can_split_before(code))
        return false;
    for (const struct inst *inst = merge->label->next; inst_is_prologue(inst); inst = inst->next) {
        if (!inst_is_line(inst) &&
            (inst->op != SpvOpPhi || !value_is_plain(inst) || inst->synonyms))
            return false;
        growth->words += 5;
        growth->ids++;
    }
    growth->words += 16 + 4 * block_predecessors(merge).count;
    growth->ids += 3;
    return true;
}

static bool plan_jump(struct plan *plan, struct block *from)
{
    for (uint32_t i = plan->return_count; i < plan->count; i++)
        if (plan->jumps[i].from == from)
            return true;
    const struct nest *nest = nest_of(from);
    struct block *to = nest->loop ? merge_block_of(nest->loop) : NULL;
    if (plan->count == MOST_JUMPS || nest->under_continue)
        return false;
    /* If the merge block keeps its dominator, every value stays available where it is used. */
    if (to && (!block_is_reachable(to) || !dominates(immediate_dominator(to), from) ||
               nest_of(to)->depth >= nest->depth || !can_pass_through(to, &plan->growth)))
        return false;
    plan->jumps[plan->count++] = (struct jump){from, to};
    plan->growth.words += 4;
    return true;
}

/* A return that never runs stays, so that shrinking can still remove its block. Nothing undoes
 * this step, but it leaves one live return, and so does not apply again. */
static bool plan_returns(struct plan *plan, const struct function *function)
{
    uint32_t blocks = 0;
    foreach_block (block, function) {
        const struct inst *value = returned_value(block->last);
        if (++blocks > MOST_BLOCKS)
            return false;
        if (nest_of(block)->depth >= plan->growth.nesting)
            plan->growth.nesting = nest_of(block)->depth + 1;
        if (block_runs_per_call(block) > plan->repeats)
            plan->repeats = block_runs_per_call(block);
        plan->last = block;
        if (!inst_is_return(block->last) || block->dead || !block_is_reachable(block))
            continue;
        if ((value ? value->type != plan->type || !type_is_plain(plan->type)
                   : plan->type->op != SpvOpTypeVoid) ||
            block_merge(block) || !plan_jump(plan, block))
            return false;
        plan->return_count++;
    }
    for (uint32_t i = 0; i < plan->count; i++)
        if (plan->jumps[i].to && !plan_jump(plan, plan->jumps[i].to))
            return false;
    plan->growth.blocks = 4 + plan->count - plan->return_count;
    return plan->return_count > 1;
}

/* Builds a phi of what the jumps carry, and of zero on the block's other edges. */
static struct inst *build_carried(const struct plan *plan, struct block *block, bool is_flag)
{
    struct builder b = builder_after(block->label);
    struct inst *type = is_flag ? type_bool(b.module) : plan->type;
    block_list sources = block_predecessors(block);
    struct args entries = args_new(b.module, 2 * sources.count);
    for (uint32_t i = 0; i < sources.count; i++) {
        struct inst *value = NULL;
        for (const struct jump *jump = plan->jumps; jump < plan->jumps + plan->count; jump++)
            if (jump->from == sources.at[i])
                value = is_flag ? jump->returning : jump->value;
        args_add(&entries, ID(value ? value : constant_null(b.module, type)));
        args_add(&entries, ID(sources.at[i]->label));
    }
    return build_args(&b, SpvOpPhi, type, entries);
}

/* Leaves the phis of each merge block in a block of their own, which the jumps then refer to. */
static void split_merge_blocks(struct plan *plan)
{
    for (uint32_t i = plan->return_count; i < plan->count; i++) {
        struct block *rest = plan->jumps[i].from;
        struct block *head = plan->jumps[i].from = split_before(first_code_of(rest));
        head->dead = false;
        for (uint32_t j = 0; j < plan->count; j++)
            if (plan->jumps[j].to == rest)
                plan->jumps[j].to = head;
    }
}

/* Returns the loop's merge block, which is empty. */
static struct block *wrap_body(struct function *function, const struct block *last)
{
    struct block *body = function_entry(function);
    struct block *entry = split_before(first_code_of(body));
    struct builder b = builder_after(entry->last);
    struct block *header = build_block(&b);
    struct builder end = builder_after(last->last);
    struct block *latch = build_block(&end);
    build(&end, SpvOpBranch, NULL, ID(header->label));
    struct block *exit = build_block(&end);
    build(&b, SpvOpLoopMerge, NULL, ID(exit->label), ID(latch->label),
          LITERAL(SpvLoopControlMaskNone));
    build(&b, SpvOpBranch, NULL, ID(body->label));
    use_replace(&entry->last->operands[0], header->label);
    header->trips = 1;
    latch->dead = true;
    exit->dead = false;
    return exit;
}

static bool is_ready(const struct plan *plan, const struct jump *jump)
{
    for (uint32_t i = 0; i < plan->count; i++)
        if (plan->jumps[i].to == jump->from && !plan->jumps[i].returning)
            return false;
    return !jump->returning;
}

static void make_jump(const struct plan *plan, struct jump *jump, const struct block *to)
{
    struct module *module = block_module(to);
    struct inst *end = jump->from->last;
    if (inst_is_return(end)) {
        jump->value = returned_value(end);
        jump->returning = constant_bool(module, true);
        inst_rewrite(module, end, SpvOpBranch, ARGS(ID(to->label)));
    } else {
        if (plan->type->op != SpvOpTypeVoid)
            jump->value = build_carried(plan, jump->from, false);
        jump->returning = build_carried(plan, jump->from, true);
        inst_rewrite(module, end, SpvOpBranchConditional,
                     ARGS(ID(jump->returning), ID(to->label), ID(operand(end, 0))));
    }
    if (jump->to)
        foreach_phi (phi, to)
            phi_add_entry(phi, constant_null(module, phi->type), jump->from);
}

/* Debug information must stay in the entry block. */
static bool has_debug_information(const struct function *function)
{
    foreach_inst (inst, function_entry(function))
        if (inst->op == SpvOpExtInst && !inst_is_glsl(inst))
            return true;
    return false;
}

static bool merge_returns(struct step_context *cx, struct inst *site)
{
    /* Of several returns, some lie in a construct. */
    struct function *function = site->block->function;
    struct plan plan = {.type = function_definition(function)->type, .repeats = 1};
    if (!nest_of(site->block)->depth || site->block->dead || !module_is_shader(cx->module) ||
        !plan_returns(&plan, function) || has_debug_information(function) ||
        !can_split_before(first_code_of(function_entry(function))) ||
        !may_grow_repeated(cx, function_entry(function), plan.repeats, plan.growth))
        return false;

    split_merge_blocks(&plan);
    struct block *exit = wrap_body(function, plan.last);
    for (uint32_t round = 0; round < plan.count; round++) /* inner loops first */
        for (struct jump *jump = plan.jumps; jump < plan.jumps + plan.count; jump++)
            if (is_ready(&plan, jump))
                make_jump(&plan, jump, jump->to ? jump->to : exit);
    struct inst *result = plan.type->op == SpvOpTypeVoid ? NULL : build_carried(&plan, exit, false);
    struct builder b = builder_after(exit->last);
    build_return(&b, result);
    function_flow_edited(function);
    return true;
}

const struct step step_merge_returns = {
    .summary = "Makes a function return in one place, by breaking out of a loop of one trip.",
    .covers = "merge_function_returns",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .is_costly = true,
    .sites = inst_is_return,
    .apply = merge_returns,
};
