/* The loop steps: what they must emit, where they must decline, and how they undo each other. */
#include "tests/steps/cases.h"

struct loop_case {
    const char *name, *step, *body;
    SpvOp op;   /* every mutant changes the number of these by `change` */
    int change; /* with SpvOpNop: the step never applies */
};

static const char declarations[] =
    "%4u = OpConstant %uint 4\n%5u = OpConstant %uint 5\n" GLOBAL_POINTER
    "%a = OpVariable %global Private\n%b = OpVariable %global Private\n" PRIVATE_PAIR("%both");

/* for (i = 0; i < bound; i++), entered from %before<n>, with `opening` before the test. */
#define FOR(n, bound, opening, body, control)                                                      \
    "OpBranch %before" n "\n%before" n " = OpLabel\nOpBranch %header" n "\n%header" n              \
    " = OpLabel\n%i" n " = OpPhi %uint %0u %before" n " %next" n " %latch" n "\n" opening          \
    "%more" n " = OpULessThan %bool %i" n " " bound "\nOpLoopMerge %end" n " %latch" n " " control \
    "\nOpBranchConditional %more" n " %body" n " %end" n "\n%body" n " = OpLabel\n" body           \
    "OpBranch %latch" n "\n%latch" n " = OpLabel\n%next" n " = OpIAdd %uint %i" n                  \
    " %1u\nOpBranch %header" n "\n%end" n " = OpLabel\n"
#define LOOP(opening, body) FOR("", "%4u", opening, body, "None")
#define IF_THEN_GO(target) SELECTION("%c", "OpBranch " target)
#define ADD(n, to, from)                                                                           \
    "%old" n " = OpLoad %uint " from "\n%new" n " = OpIAdd %uint %old" n " %x\nOpStore " to        \
    " %new" n "\n"
#define TWO_LOOPS(second_bound, second_body)                                                       \
    FOR("1", "%4u", "", ADD("1", "%a", "%a"), "None")                                              \
    FOR("2", second_bound, "", second_body, "None") "OpReturn"

static const struct loop_case cases[] = {
    {"a preheader merges the values of two ways in", "add-preheader",
     "OpSelectionMerge %header None\nOpBranchConditional %c %then %header\n%then = OpLabel\n"
     "OpBranch %other\n%other = OpLabel\nOpBranch %header\n%header = OpLabel\n"
     "%i = OpPhi %uint %0u %entry %1u %other %x %header\nOpLoopMerge %end %header None\n"
     "OpBranchConditional %c %header %end\n%end = OpLabel\nOpReturn",
     SpvOpPhi, 1},
    {"a loop of one trip stays if its only continue is a choice", "unwrap-loop",
     LOOP_OF("OpBranchConditional %c %latch %stop\n%stop = OpLabel\nOpReturn",
             "OpBranchConditional %false %header %end") "OpReturn"},
    {"a peeled test becomes an if", "peel-loop", LOOP("", "") "OpReturn", SpvOpSelectionMerge, 1},
    {"a peeled break needs a loop to leave", "peel-loop", LOOP("", IF_THEN_GO("%end")) "OpReturn",
     SpvOpLoopMerge, 1},
    {"an unrolled continue leaves a switch", "unroll-loop",
     LOOP("", IF_THEN_GO("%latch")) "OpReturn", SpvOpSwitch, 1},
    {"so it cannot come from one", "unroll-loop",
     LOOP("", "OpSelectionMerge %fi None\nOpSwitch %x %fi 1 %case\n%case = OpLabel\n"
              "OpBranch %latch\n%fi = OpLabel\n") "OpReturn"},
    {"nor go round a barrier", "unroll-loop", LOOP("", IF_THEN_GO("%latch") BARRIER) "OpReturn"},
    {"a value that is used later leaves through a phi", "unroll-loop",
     LOOP("", "") "OpStore %a %i\nOpReturn", SpvOpPhi, 2},
    {"a pointer cannot", "unroll-loop",
     LOOP("%p = OpAccessChain %global %both %0u\n", "") "OpStore %p %x\nOpReturn"},
    {"rotation repeats what comes before the test", "rotate-loop",
     LOOP("OpStore %a %i\n", "OpStore %b %i\n") "OpReturn", SpvOpStore, 1},
    {"and carries a value that only a phi of the body reads", "rotate-loop",
     LOOP("%y = OpNot %uint %i\n", "%z = OpPhi %uint %y %header\n") "OpReturn", SpvOpPhi, 3},
    {"a range is split", "split-loop-range", LOOP("", "OpStore %a %i\n") "OpReturn", SpvOpLoopMerge,
     1},
    {"but not if a store would run twice", "split-loop-range",
     LOOP(ADD("", "%a", "%a"), "") "OpReturn"},
    {"independent sums are distributed", "distribute-loop",
     LOOP("", ADD("1", "%a", "%a") ADD("2", "%b", "%b")) "OpReturn", SpvOpLoopMerge, 1},
    {"sums that feed each other are not", "distribute-loop",
     LOOP("", ADD("1", "%a", "%b") ADD("2", "%b", "%a")) "OpReturn"},
    {"equal ranges are fused", "fuse-loops", TWO_LOOPS("%4u", ADD("2", "%b", "%b")), SpvOpLoopMerge,
     -1},
    {"unequal ones are not", "fuse-loops", TWO_LOOPS("%5u", ADD("2", "%b", "%b"))},
    {"nor is a loop that reads the other's result", "fuse-loops",
     TWO_LOOPS("%4u", ADD("2", "%b", "%a"))},
    {"or its last count", "fuse-loops", TWO_LOOPS("%4u", "OpStore %b %i1\n")},
    {"a loop that may repeat stays wrapped", "unwrap-loop", LOOP("", "") "OpReturn"},
    {"an idle loop goes", "remove-idle-construct", LOOP("", "") "OpReturn", SpvOpLoopMerge, -1},
    {"one whose count is read stays", "remove-idle-construct",
     LOOP("", "") "OpStore %a %i\nOpReturn"},
    {"a counter that ends a loop is not idle", "remove-idle-counter", LOOP("", "") "OpReturn"},
};

static void case_holds(void **state)
{
    const struct loop_case *test = *state;
    assert_changes(one_step(test->step), shader(declarations, test->body, ""), test->op,
                   test->change, WITH_EVERY_SEED);
}

static void a_promised_number_of_trips_is_dropped(void **state)
{
    static const char *const steps[] = {"peel-loop", "unroll-loop", "rotate-loop",
                                        "split-loop-range"};
    struct spvmut_bytes module =
        shader(declarations, FOR("", "%4u", "", "", "Unroll|DependencyLength 2") "OpReturn", "");
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        struct module *mutant = parsed(after(one_step(steps[i]), module, 0));
        foreach_inst_in_module (inst, mutant)
            if (inst->op == SpvOpLoopMerge)
                assert_int_equal(inst->words[2], SpvLoopControlUnrollMask);
    }
}

static void assert_undone(struct spvmut_bytes module, const char *step, const char *undoing)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes grown = after(one_step(step), module, seed);
        assert_int_equal(count_of_op(grown, SpvOpLoopMerge),
                         count_of_op(module, SpvOpLoopMerge) + 1);
        struct spvmut_bytes small = after(mutator_for(undoing, "200"), grown, seed);
        assert_in_range(count_of_op(small, SpvOpLoopMerge), 0, count_of_op(module, SpvOpLoopMerge));
        assert_true(assert_refines(module, small, (uint32_t)seed));
    }
}

static void new_loops_can_be_removed(void **state)
{
    assert_undone(seed_named("defined-switch.comp.spv"), "wrap-in-loop", "shrink");
    assert_undone(seed_named("defined-switch.comp.spv"), "count-to-constant", "shrink");
    struct spvmut_bytes fused =
        after(mutator_for("fuse-loops", "9"), seed_named("compute-neighbouring-loops.comp.spv"), 0);
    assert_undone(fused, "distribute-loop", "fuse-loops");
}

/* Each step must cope with the shapes and facts that the others leave. */
static void loop_steps_stack(void **state)
{
    struct spvmut *mutator =
        mutator_for("loops,fuse-loops,unwrap-loop,remove-idle-construct,remove-idle-counter,"
                    "dead-break,dead-continue,replace-with-synonym,fold-synonym,merge-blocks",
                    "40");
    static const char *const names[] = {"compute-neighbouring-loops.comp.spv",
                                        "defined-phi-loop.spv", "defined-nested-exits.spv"};
    for (uint32_t seed = 0; seed < SEEDS * COUNT_OF(names); seed++) {
        struct spvmut_bytes module = seed_named(names[seed % COUNT_OF(names)]);
        struct spvmut_bytes mutant = after(mutator, module, seed);
        assert_valid(mutant, "vulkan1.3");
        assert_true(assert_refines(module, mutant, seed));
    }
}

/* The copy stands for a sum that equals a constant once the loop has ended, and not before. */
static void what_holds_after_a_loop_is_not_carried_into_it(void **state)
{
    struct module *module = parsed(shader(
        "",
        LOOP_OF("%sum = OpIAdd %uint %x %1u\nOpBranch %latch",
                "OpBranchConditional %c %header %end") "%last = OpCopyObject %uint %sum\n%beside = "
                                                       "OpNot %uint %x\nOpReturn",
        ""));
    struct inst *sum = first_with_op(module, SpvOpIAdd);
    struct inst *last = first_with_op(module, SpvOpCopyObject);
    struct inst *beside = first_with_op(module, SpvOpNot);
    struct inst *constant = constant_uint32(module, 2);
    facts_record_equal(module, constant, last);
    module->first_new_id = module->bound;
    facts_record_equal(module, last, sum);
    facts_record_equal(module, sum, last);
    assert_ptr_equal(original_of(sum), sum);
    facts_record_equal(module, last, beside);
    assert_ptr_equal(original_of(beside), constant);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_promised_number_of_trips_is_dropped),
        cmocka_unit_test(new_loops_can_be_removed),
        cmocka_unit_test(what_holds_after_a_loop_is_not_carried_into_it),
        cmocka_unit_test(loop_steps_stack),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    failed += run_rows(cases, case_holds);
    return failed;
}
