/* The structurizer: any graph becomes valid and keeps its paths, and natural ones stay natural. */
#include "mutator/steps/structure/random_graph.h"
#include "tests/graph_trial.h"
#include "tests/steps/cases.h"

static jmp_buf out_of_memory;
static struct arena arena = {.out_of_memory = &out_of_memory};

static struct graph empty_graph(uint32_t count)
{
    return (struct graph){arena_zeroed(&arena, struct graph_node, count), count};
}

/* Each word lists a node's successors as digits, or is "-". */
static struct graph graph_from(const char *text)
{
    struct graph graph = empty_graph(10);
    for (graph.count = 1; *text; text++)
        if (*text == ' ')
            graph.count++;
        else if (*text != '-')
            graph_add_edge(&arena, &graph, graph.count - 1, (uint32_t)(*text - '0'));
    return graph;
}

static struct graph_trial assert_walks(const struct graph *graph, uint64_t seed, uint32_t nesting)
{
    struct graph_trial trial = {graph, .seed = seed, .nesting = nesting};
    if (!graph_trial_run(&arena, &trial))
        fail_msg("seed %llu: %s", (unsigned long long)seed, trial.failure.text);
    return trial;
}

static bool can_be_walked(const struct graph *graph)
{
    const uint32_t *distances = graph_distances_to_exit(&arena, graph);
    uint32_t reached = 1;
    for (uint32_t round = 0; round < graph->count; round++)
        for (uint32_t i = 0; i < graph->count; i++)
            for (uint32_t j = 0; reached >> i & 1 && j < graph->nodes[i].successors.count; j++)
                reached |= 1U << graph->nodes[i].successors.at[j];
    for (uint32_t i = 0; i < graph->count; i++)
        if (distances[i] == NO_NODE || !(reached >> i & 1))
            return false;
    return true;
}

/* The last node is an exit, and the others have any edges. */
static void every_graph_of_up_to_four_nodes_keeps_its_paths(void **state)
{
    (void)state;
    uint32_t walked = 0;
    for (uint32_t size = 1; size <= 4; size++)
        for (uint32_t edges = 0; edges < 1U << size * (size - 1); edges++) {
            struct graph graph = empty_graph(size + 1);
            bool has_one_exit = true;
            graph_add_edge(&arena, &graph, 0, 1);
            for (uint32_t bit = 0; bit < size * (size - 1); bit++)
                if (edges >> bit & 1)
                    graph_add_edge(&arena, &graph, 1 + bit / size, 1 + bit % size);
            for (uint32_t i = 1; i < size; i++)
                has_one_exit &= graph.nodes[i].successors.count > 0;
            graph.nodes[size].is_last = has_one_exit && walked % 2;
            if (can_be_walked(&graph))
                assert_walks(&graph, walked++, default_budget.nesting);
            arena_reset(&arena);
        }
    assert_true(walked > 1500);
}

static void random_graphs_keep_their_paths_within_any_nesting(void **state)
{
    (void)state;
    uint32_t irreducible = 0;
    for (uint32_t seed = 0; seed < 240; seed++) {
        struct random random = {seed};
        uint32_t size = 5 + random_below(&random, seed % 16 ? 30 : 196);
        struct graph graph = random_graph(&arena, &random, size, seed % 2);
        struct graph_trial trial = assert_walks(&graph, seed, FEWEST_STRUCTURE_LEVELS + seed % 13);
        assert_true(trial.structure.blocks.count <= 8 * size);
        /* spirv-val 2023.1 mistakes the depth of such a block. */
        for (uint32_t i = 0; i < trial.structure.blocks.count; i++) {
            const struct structured_block *merge = trial.structure.blocks.at[i]->merge;
            assert_false(merge && merge->continue_target == merge);
        }
        irreducible += trial.structure.is_irreducible;
        arena_reset(&arena);
    }
    assert_in_range(irreducible, 40, 200);
}

static void a_wrong_edge_fails_the_modules_own_check(void **state)
{
    (void)state;
    struct graph graph = graph_from("1 23 34 25 5 -");
    struct graph wrong = graph_from("1 32 34 25 5 -");
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct graph_trial trial = {&graph, &wrong, seed, default_budget.nesting};
        assert_false(graph_trial_run(&arena, &trial));
        assert_true(trial.reports_wrong_path);
    }
}

struct shape_case {
    const char *name, *graph;
    uint32_t loops;
    uint32_t fewest_dispatches, most_dispatches; /* over all seeds */
};

static const struct shape_case shapes[] = {
    {"a diamond", "1 23 4 4 -"},
    {"early returns", "1 23 - 45 - -"},
    {"a loop of one block", "1 12 -", 1},
    {"a loop with a break and a continue", "1 26 36 45 5 1 -", 1},
    {"nested loops", "1 25 34 2 1 -", 2},
    {"a switch that falls through", "1 2345 3 4 5 -"},
    {"a break with code of its own can stay in the loop", "1 24 31 4 -", 1, 0, 1},
    {"crossing joins can use a break", "1 23 34 4 -", 0, 0, 1},
    {"leaving two loops at once takes a selector", "1 25 34 25 1 -", 2, 1, 1},
    {"so does a loop with two entries", "1 23 34 2 -", 1, 1, 1},
};

static void shape_is_kept(void **state)
{
    const struct shape_case *shape = *state;
    struct graph graph = graph_from(shape->graph);
    uint32_t fewest = UINT32_MAX;
    uint32_t most = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct structure structure = assert_walks(&graph, seed, default_budget.nesting).structure;
        uint32_t loops = 0;
        uint32_t dispatches = 0;
        for (uint32_t i = 0; i < structure.blocks.count; i++) {
            loops += structure.blocks.at[i]->continue_target != NULL;
            dispatches += structured_reads_selector(structure.blocks.at[i]);
        }
        assert_int_equal(loops, shape->loops);
        fewest = dispatches < fewest ? dispatches : fewest;
        most = dispatches > most ? dispatches : most;
    }
    assert_int_equal(fewest, shape->fewest_dispatches);
    assert_int_equal(most, shape->most_dispatches);
}

/* These have the phis, selectors and variables that few seed modules do. */
static void walks_can_be_restructured(void **state)
{
    (void)state;
    struct spvmut *mutator = mutator_for("restructure-function", "3");
    uint32_t restructured = 0;
    for (uint32_t seed = 0; seed < 150; seed++) {
        struct random random = {seed};
        struct graph graph = random_graph(&arena, &random, 3 + seed % 12, seed % 2);
        struct words words = assert_walks(&graph, seed, default_budget.nesting).module;
        struct spvmut_bytes mutant;
        restructured += try_step(
            mutator, (struct spvmut_bytes){(uint8_t *)words.at, words.count * sizeof(uint32_t)},
            seed, &mutant);
        arena_reset(&arena);
    }
    assert_true(restructured > 100);
}

/* The check is the last comparison in main. Comparing the hash with itself must change nothing. */
static void the_step_stores_a_check_that_holds(void **state)
{
    (void)state;
    struct spvmut *mutator = one_step("add-control-flow-graph");
    struct spvmut_bytes empty =
        module_from((struct module_text){.header = COMPUTE("6"), .body = ""});
    uint32_t compared = 0;
    for (uint32_t seed = 0; seed < 100; seed++) {
        struct spvmut_bytes mutant = mutant_of(mutator, empty, seed);
        assert_valid(mutant, "vulkan1.1");
        struct module *module = parsed(mutant);
        struct inst *check = module->functions.at[0]->end;
        while (check->op != SpvOpIEqual)
            check = check->prev;
        assert_non_null(check->uses);
        use_replace(&check->operands[1], operand(check, 0));
        uint32_t *words = arena_array(&arena, uint32_t, module->word_count);
        module_emit(module, words);
        compared += assert_refines(
            mutant, (struct spvmut_bytes){(uint8_t *)words, module->word_count * sizeof *words},
            seed);
    }
    assert_int_equal(compared, 100);
}

#define STEP_NAME "restructure-function"
/* The call keeps %found out of the loop, so it comes after the merge block, which the other way
 * out reaches without `definition`. */
#define TWO_WAYS_OUT(definition, use)                                                              \
    LOOP_OF("OpBranchConditional %c %end %more\n%more = OpLabel\n" definition                      \
            "\nOpSelectionMerge %on None\nOpBranchConditional %true %found %on\n"                  \
            "%found = OpLabel\n%call = OpFunctionCall %void %f\n" use "\nOpBranch %end\n"          \
            "%on = OpLabel\nOpBranch %latch",                                                      \
            "OpBranch %header")                                                                    \
    "OpReturn"

static const struct shader_case cases[] = {
    {"a loop that never repeats goes", STEP_NAME, "",
     LOOP_OF(SELECTION("%c", "OpBranch %end") "OpBranch %end", "OpBranch %header") "OpReturn", "",
     SpvOpLoopMerge, -1},
    {"a value that loses its dominance is carried", STEP_NAME, GLOBAL,
     TWO_WAYS_OUT("%y = OpNot %uint %x", "OpStore %v %y"), CALLEE("OpReturn"), SpvOpPhi, 2},
    {"even to a branch", STEP_NAME, "",
     TWO_WAYS_OUT("%y = OpLogicalNot %bool %c", SELECTION("%y", "OpReturn")), CALLEE("OpReturn"),
     SpvOpPhi, 2},
    {"a pointer cannot be", STEP_NAME, GLOBAL_POINTER PRIVATE_PAIR("%both"),
     TWO_WAYS_OUT("%p = OpAccessChain %global %both %0u", "OpStore %p %x"), CALLEE("OpReturn")},
    {"a barrier is left alone", STEP_NAME, "",
     SELECTION("%true", BARRIER "OpBranch %fi") "OpReturn", ""},
    {"and so is one in a callee", STEP_NAME, "",
     SELECTION("%true", "%call = OpFunctionCall %void %f\nOpBranch %fi") "OpReturn",
     CALLEE(BARRIER "OpReturn")},
};

static void endless_loops_and_wide_switches_stay_valid(void **state)
{
    (void)state;
    struct spvmut_bytes module = module_from((struct module_text){
        .capabilities = "OpCapability Int64\n",
        .header = COMPUTE("1"),
        .declarations = "%long = OpTypeInt 64 0\n%wide = OpConstant %long 4294967297\n",
        .body = "OpSelectionMerge %fi None\n"
                "OpSwitch %wide %b 1 %a 2 %a 3 %b 4294967297 %c 5 %stuck\n"
                "%a = OpLabel\nOpBranch %b\n%b = OpLabel\nOpBranch %c\n%c = OpLabel\nOpBranch %fi\n"
                "%stuck = OpLabel\n" LOOP_OF("OpBranch %latch",
                                             "OpBranch %header") "OpUnreachable\n%fi = OpLabel\n"});
    assert_changes(one_step(STEP_NAME), module, SpvOpLoopMerge, 0, WITH_EVERY_SEED);
}

int main(void)
{
    if (setjmp(out_of_memory))
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_graph_of_up_to_four_nodes_keeps_its_paths),
        cmocka_unit_test(random_graphs_keep_their_paths_within_any_nesting),
        cmocka_unit_test(a_wrong_edge_fails_the_modules_own_check),
        cmocka_unit_test(walks_can_be_restructured),
        cmocka_unit_test(the_step_stores_a_check_that_holds),
        cmocka_unit_test(endless_loops_and_wide_switches_stay_valid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_rows(shapes, shape_is_kept) +
           run_rows(cases, shader_case_holds);
}
