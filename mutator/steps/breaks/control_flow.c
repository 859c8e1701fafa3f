/* Breaks structured control flow, mostly by putting a small wrong graph into a block. */
#include "mutator/edit/blocks.h"
#include "mutator/steps/breaks/rule.h"

enum {
    MOST_BLOCKS = 10
};

/* A graph is its blocks from 1 on, separated by spaces; 0 is the code that follows it. A block is
 * its merge block and continue target, if any, then '>' for a branch or '=' for a switch, then its
 * targets. So "03>20" heads a loop that continues at 3, and goes to 2 or leaves. */
struct graph {
    struct inst *labels[MOST_BLOCKS];
    struct inst *condition, *selector;
    bool repeats_case;
};

static void build_graph_block(struct step_context *cx, const struct graph *graph, uint32_t number,
                              const char *text)
{
    struct builder b = builder_after(graph->labels[number]);
    size_t declared = strcspn(text, ">=");
    struct args merge = args_new(cx->module, 3);
    for (size_t i = 0; i < declared; i++)
        args_add(&merge, ID(graph->labels[text[i] - '0']));
    args_add(&merge, LITERAL(0));
    if (declared)
        build_args(&b, declared == 2 ? SpvOpLoopMerge : SpvOpSelectionMerge, NULL, merge);

    bool is_switch = text[declared] == '=';
    const char *targets = text + declared + 1;
    uint32_t count = (uint32_t)strcspn(targets, " ");
    struct args args = args_new(cx->module, 2 * count + 1);
    if (count > 1)
        args_add(&args, ID(is_switch ? graph->selector : graph->condition));
    uint32_t first_case = pick_below(cx, 100);
    uint32_t swap = !is_switch && count == 2 && one_in(cx, 2);
    for (uint32_t i = 0; i < count; i++) {
        if (is_switch && i)
            args_add(&args, LITERAL(first_case + (graph->repeats_case ? 0 : i)));
        args_add(&args, ID(graph->labels[targets[i ^ swap] - '0']));
    }
    SpvOp op = is_switch ? SpvOpSwitch : count > 1 ? SpvOpBranchConditional : SpvOpBranch;
    build_args(&b, op, NULL, args);
}

static bool insert_graph(struct step_context *cx, struct inst *site, const char *text,
                         struct graph graph)
{
    if (!module_is_shader(cx->module) || !can_split_before(site))
        return false;
    struct builder b = builder_before(site);
    graph.condition = pick_value(cx, &b, type_bool(cx->module));
    graph.selector = pick_value(cx, &b, type_uint32(cx->module));
    struct block *head = split_before(site);
    graph.labels[0] = operand(head->last, 0);

    uint32_t count = 0;
    const char *blocks[MOST_BLOCKS];
    b = builder_after(head->last);
    for (; text; text = strchr(text, ' ')) {
        text += *text == ' ';
        blocks[++count] = text;
        graph.labels[count] = build_block(&b)->label;
    }
    use_replace(head->last->operands, graph.labels[1]);
    for (uint32_t number = 1; number <= count; number++)
        build_graph_block(cx, &graph, number, blocks[number]);
    return true;
}

/* A rule that any of these graphs breaks. */
#define GRAPH_RULE(name, text, ...)                                                                \
    static bool name(struct step_context *cx, struct inst *site)                                   \
    {                                                                                              \
        static const char *const graphs[] = {__VA_ARGS__};                                         \
        return insert_graph(cx, site, pick_from(cx, graphs), (struct graph){0});                   \
    }                                                                                              \
    RULE_AT(name, SCOPE_BODY, text, inst_is_insertion_point)

GRAPH_RULE(block_order, "Puts a block before its dominator (2.16.1).", ">3 >0 >2", "0>30 >0 >2",
           "04>3 >4 >2 >10");
GRAPH_RULE(selection_without_merge, "Branches two ways without a merge instruction (2.11).",
           ">23 >0 >0", "0>20 >34 >0 >0", "05>2 >34 >5 >5 >10");
GRAPH_RULE(switch_without_merge, "Switches without a merge instruction (2.11).", "=23 >0 >0",
           "=234 >0 >0 >0");
GRAPH_RULE(merge_before_plain_branch, "Declares a selection before OpBranch (OpSelectionMerge).",
           "0>2 >0", "0>0");
GRAPH_RULE(back_edge_without_loop, "Branches back to a block that heads no loop (2.11).", ">10",
           ">2 >10", "0>20 >1");
GRAPH_RULE(back_edge_count, "Gives a loop no back edge, or two (2.11).", "03>20 >13 >1",
           "02>2 >13 >10", "02>20 >0");
GRAPH_RULE(shared_merge_block, "Gives two headers one merge block (2.11).", "0>20 0>30 >0",
           "04>20 0>30 >4 >1", "0=02 0>30 >0");
GRAPH_RULE(merge_is_continue, "Makes a loop's merge block its continue target (OpLoopMerge).",
           "22>2 >10", "33>2 >3 >10");
GRAPH_RULE(merge_not_dominated, "Reaches a merge block around its header (2.11).",
           "0>24 4>34 >4 >0", "0>25 54>3 >4 >25 >0");
GRAPH_RULE(selection_exit, "Leaves two selections by one branch (2.11).", "0>20 4>34 >0 >0",
           "0>20 4=43 >0 >0");
GRAPH_RULE(loop_exit, "Leaves two loops by one branch (2.11).", "06>2 54>35 >04 >2 >6 >1",
           "06>2 54>35 >64 >2 >6 >10");
GRAPH_RULE(continue_exit, "Leaves a continue construct before its back edge (2.11).", "02>2 >03 >1",
           "03>2 >3 >04 >10");
GRAPH_RULE(fall_through_twice, "Falls from one case into two others (2.11).", "0=0234 >34 >0 >0");
GRAPH_RULE(fall_through_order, "Falls into a case that is not listed next (2.11).",
           "0=0234 >4 >0 >0", "0=032 >3 >0");

static bool repeated_case(struct step_context *cx, struct inst *site)
{
    return insert_graph(cx, site, "0=023 >0 >0", (struct graph){.repeats_case = true});
}
RULE_AT(repeated_case, SCOPE_BODY, "Gives two cases one literal (OpSwitch).",
        inst_is_insertion_point);

static bool equal_targets(struct step_context *cx, struct inst *site)
{
    return cx->module->version >= SPIRV_VERSION(1, 6) &&
           insert_graph(cx, site, one_in(cx, 2) ? "0>22 >0" : "0>00", (struct graph){0});
}
RULE_AT(equal_targets, SCOPE_BODY,
        "Branches both ways to one block, from SPIR-V 1.6 (OpBranchConditional).",
        inst_is_insertion_point);

static bool set_weights(struct step_context *cx, struct inst *site, uint32_t count, uint32_t weight)
{
    struct args args = args_of(cx->module, site, count);
    for (args.count = 3; count; count--)
        args_add(&args, LITERAL(weight));
    inst_rewrite(cx->module, site, site->op, args);
    return true;
}

static bool weight_count(struct step_context *cx, struct inst *site)
{
    return set_weights(cx, site, one_in(cx, 2) ? 1 : 3, 1);
}
RULE(weight_count, SCOPE_BODY, "Gives a branch one or three weights (OpBranchConditional).",
     SpvOpBranchConditional);

static bool zero_weights(struct step_context *cx, struct inst *site)
{
    return set_weights(cx, site, 2, 0);
}
RULE(zero_weights, SCOPE_BODY, "Gives a branch two weights of zero (OpBranchConditional).",
     SpvOpBranchConditional);

static bool unroll_conflict(struct step_context *cx, struct inst *site)
{
    site->words[2] |= SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask;
    return true;
}
RULE(unroll_conflict, SCOPE_BODY, "Asks both to unroll a loop and not to (3.23).", SpvOpLoopMerge);
