/* Where the steps on functions must apply or decline, and that shrinking undoes them. */
#include "tests/support.h"

enum {
    SEEDS = 24
};

struct function_case {
    const char *name, *step;
    const char *declarations, *body, *functions;
    SpvOp op;   /* one step changes the number of these by `change`, with some seed */
    int change; /* with SpvOpNop: the step never applies */
};

#define TYPES                                                                                      \
    "%local = OpTypePointer Function %uint\n%global = OpTypePointer Private %uint\n"               \
    "%v = OpVariable %global Private\n%unary = OpTypeFunction %uint %uint\n"
#define UNARY(body)                                                                                \
    "%f = OpFunction %uint None %unary\n%p = OpFunctionParameter %uint\n%f_entry = OpLabel\n" body \
    "\nOpFunctionEnd"
#define CALL "%r = OpFunctionCall %uint %f %x\n"
#define USED_CALL CALL "OpStore %v %r\nOpReturn"
#define IF(then)                                                                                   \
    "%odd = OpIEqual %bool %p %1u\nOpSelectionMerge %fi None\n"                                    \
    "OpBranchConditional %odd %then %fi\n%then = OpLabel\n" then "\n%fi = OpLabel\n"
/* It leaves from its header. */
#define WHILE(n, body)                                                                             \
    "OpBranch %header" n "\n%header" n " = OpLabel\n%more" n " = OpULessThan %bool %p %2u\n"       \
    "OpLoopMerge %end" n " %latch" n " None\nOpBranchConditional %more" n " %body" n " %end" n     \
    "\n%body" n " = OpLabel\n" body "OpBranch %latch" n "\n%latch" n " = OpLabel\n"                \
    "OpBranch %header" n "\n%end" n " = OpLabel\n"
/* It leaves from its latch, where it computes %y. */
#define DO_WHILE(body)                                                                             \
    "OpBranch %header\n%header = OpLabel\nOpLoopMerge %end %latch None\nOpBranch %body\n"          \
    "%body = OpLabel\n" body "OpBranch %latch\n%latch = OpLabel\n%y = OpNot %uint %p\n"            \
    "OpBranchConditional %false %header %end\n%end = OpLabel\n"

static const struct function_case cases[] = {
    {"a return leaves two loops with a flag and a value for each", "merge-returns", TYPES,
     USED_CALL, UNARY(WHILE("1", WHILE("2", IF("OpReturnValue %2u"))) "OpReturnValue %p"), SpvOpPhi,
     5},
    {"it gives the phi of a merge block an entry", "merge-returns", TYPES, USED_CALL,
     UNARY(WHILE("1", IF("OpReturnValue %2u")) "%z = OpPhi %uint %p %header1\nOpReturnValue %z"),
     SpvOpReturnValue, -1},
    {"it does not skip a value that is used after the loop", "merge-returns", TYPES, USED_CALL,
     UNARY(DO_WHILE(IF("OpReturnValue %2u")) "OpReturnValue %y")},
    {"one return is not merged", "merge-returns", TYPES, USED_CALL,
     UNARY(IF("OpReturnValue %2u") "OpUnreachable")},

    {"a result that is read stays defined", "return-undef", TYPES, USED_CALL,
     UNARY("OpReturnValue %p")},
    {"one that is not, need not", "return-undef", TYPES, CALL "OpReturn", UNARY("OpReturnValue %p"),
     SpvOpUndef, 1},
    {"an unreachable merge block may return anything", "return-undef", TYPES, USED_CALL,
     UNARY("OpSelectionMerge %fi None\nOpSwitch %p %then\n%then = OpLabel\nOpReturnValue %p\n"
           "%fi = OpLabel\nOpUnreachable"),
     SpvOpUnreachable, -1},

    {"two results leave in a struct", "outline-function", TYPES,
     "%y = OpNot %uint %x\n%z = OpNot %uint %y\nOpStore %v %y\nOpStore %v %z\nOpReturn", "",
     SpvOpCompositeExtract, 2},
    {"a function with a variable and a loop is absorbed", "absorb-function", TYPES, USED_CALL,
     UNARY("%w = OpVariable %local Function\nOpStore %w %p\n" DO_WHILE("") "OpReturnValue %y"),
     SpvOpFunction, -1},
    {"one with two live returns is not", "absorb-function", TYPES, USED_CALL,
     UNARY(IF("OpReturnValue %2u") "OpReturnValue %p")},
    {"nor one whose variable starts anew at each call", "absorb-function", TYPES, USED_CALL,
     UNARY("%w = OpVariable %local Function %1u\nOpReturnValue %p")},

    {"each call stores the global", "parameter-to-global", TYPES,
     "%s = OpFunctionCall %uint %f %1u\n" USED_CALL, UNARY("OpReturnValue %p"), SpvOpStore, 2},
    {"a parameter that is used stays", "remove-unused-parameter", TYPES, USED_CALL,
     UNARY("OpReturnValue %p")},
    {"one that is not, goes", "remove-unused-parameter", TYPES, USED_CALL,
     UNARY("OpReturnValue %1u"), SpvOpFunctionParameter, -1},
    {"a store that may not run is not forwarded", "forward-passed-value", TYPES, CALL "OpReturn",
     UNARY(IF("OpStore %v %p\nOpBranch %fi") "%y = OpLoad %uint %v\nOpReturnValue %y")},
    {"a terminator does not move past a store", "unwrap-terminator", TYPES,
     "%r = OpFunctionCall %void %f\nOpStore %v %x\nOpReturn",
     "%f = OpFunction %void None %void_fn\n%f_entry = OpLabel\nOpUnreachable\nOpFunctionEnd"},
};

static struct spvmut *one_step(const char *only)
{
    return mutator_with((struct spvmut_options){.only = only, .steps = "1"});
}

static void case_holds(void **state)
{
    const struct function_case *test = *state;
    struct spvmut *mutator = one_step(test->step);
    struct spvmut_bytes module = shader(test->declarations, test->body, test->functions);
    assert_valid(module, "vulkan1.1");
    bool seen = test->op == SpvOpNop;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes mutant;
        enum spvmut_status status =
            spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, seed, &mutant);
        assert_int_equal(status, test->op == SpvOpNop ? SPVMUT_NO_MUTANT : SPVMUT_OK);
        if (status == SPVMUT_OK) {
            assert_valid(mutant, "vulkan1.1");
            seen |= (int)count_of_op(mutant, test->op) - (int)count_of_op(module, test->op) ==
                    test->change;
        }
    }
    assert_true(seen);
}

#define NAMED_CALLEE(name)                                                                         \
    "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n"  \
    "OpExecutionMode %main LocalSize 1 1 1\nOpName %f \"" name "\"\n%void = OpTypeVoid\n"          \
    "%void_fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%x = OpConstant %uint 1\n" TYPES     \
    "%main = OpFunction %void None %void_fn\n%entry = OpLabel\n" CALL                              \
    "OpReturn\nOpFunctionEnd\n" UNARY("OpReturnValue %x")

static void a_function_that_is_found_by_name_keeps_its_signature_and_result(void **state)
{
    static const char *const steps[] = {"add-parameter",        "parameter-to-global",
                                        "parameter-to-pointer", "remove-unused-parameter",
                                        "parameters-to-struct", "return-undef"};
    struct spvmut_bytes reserved = from_assembly(NAMED_CALLEE("spvmut.one"), 3);
    struct spvmut_bytes ordinary = from_assembly(NAMED_CALLEE("one"), 3);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        struct spvmut_bytes mutant;
        mutant_of(one_step(steps[i]), ordinary, 0);
        assert_int_equal(
            spvmut_mutate(one_step(steps[i]), reserved.data, reserved.size, SIZE_MAX, 0, &mutant),
            SPVMUT_NO_MUTANT);
    }
}

static void shrinking_undoes_outlining_and_each_way_of_passing(void **state)
{
    struct spvmut *grower = mutator_with((struct spvmut_options){
        .only = "outline-function,add-parameter,parameter-to-global,parameter-to-pointer,"
                "parameters-to-struct",
        .steps = "20"});
    struct spvmut *shrinker = mutator_with((struct spvmut_options){
        .only = "absorb-function,forward-passed-value,fold-synonym,merge-blocks,"
                "remove-unread-variable,remove-unused-value,remove-unused-declaration",
        .steps = "1000"});
    struct spvmut_bytes original = seed_named("defined-sort.comp.spv");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes grown = mutant_of(grower, original, seed);
        struct spvmut_bytes shrunk = mutant_of(shrinker, grown, seed);
        assert_true(count_of_op(grown, SpvOpFunction) > count_of_op(original, SpvOpFunction));
        assert_true(assert_refines(original, grown, 1) && assert_refines(original, shrunk, 1));
        assert_true(parsed(shrunk)->inst_count <= parsed(original)->inst_count + 1);
    }
}

int main(void)
{
    struct CMUnitTest tests[COUNT_OF(cases) + 2] = {
        cmocka_unit_test(a_function_that_is_found_by_name_keeps_its_signature_and_result),
        cmocka_unit_test(shrinking_undoes_outlining_and_each_way_of_passing),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        tests[i + 2] =
            (struct CMUnitTest){cases[i].name, case_holds, NULL, NULL, (void *)&cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
