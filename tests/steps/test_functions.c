/* Where the steps on functions must apply or decline, and that shrinking undoes them. */
#include "tests/steps/cases.h"

#define TYPES LOCAL_POINTER GLOBAL UNARY_TYPE
#define CALL "%r = OpFunctionCall %uint %f %x\n"
#define USED_CALL CALL "OpStore %v %r\nOpReturn"
#define IF(then) "%odd = OpIEqual %bool %p %1u\n" SELECTION("%odd", then)
/* It leaves from its header. */
#define WHILE(n, body)                                                                             \
    "OpBranch %header" n "\n%header" n " = OpLabel\n%more" n " = OpULessThan %bool %p %2u\n"       \
    "OpLoopMerge %end" n " %latch" n " None\nOpBranchConditional %more" n " %body" n " %end" n     \
    "\n%body" n " = OpLabel\n" body "OpBranch %latch" n "\n%latch" n " = OpLabel\n"                \
    "OpBranch %header" n "\n%end" n " = OpLabel\n"
/* It leaves from its latch, where it computes %y. */
#define DO_WHILE(body)                                                                             \
    LOOP_OF(body "OpBranch %latch", "%y = OpNot %uint %p\nOpBranchConditional %false %header "     \
                                    "%end")

static const struct shader_case cases[] = {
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
     "%r = OpFunctionCall %void %f\nOpStore %v %x\nOpReturn", CALLEE("OpUnreachable")},
};

static struct spvmut_bytes with_callee(const char *naming)
{
    return module_from((struct module_text){
        .minor_version = 3,
        .header = joined(COMPUTE("1"), naming),
        .declarations = "%x = OpConstant %uint 1\n" TYPES,
        .body = CALL,
        .functions = UNARY("OpReturnValue %x"),
    });
}

static void a_function_that_is_found_by_name_keeps_its_signature_and_result(void **state)
{
    static const char *const steps[] = {"add-parameter",        "parameter-to-global",
                                        "parameter-to-pointer", "remove-unused-parameter",
                                        "parameters-to-struct", "return-undef"};
    struct spvmut_bytes reserved = with_callee("OpName %f \"spvmut.one\"");
    struct spvmut_bytes ordinary = with_callee("OpName %f \"one\"");
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        after(one_step(steps[i]), ordinary, 0);
        assert_declines(one_step(steps[i]), reserved);
    }
}

static void shrinking_undoes_outlining_and_each_way_of_passing(void **state)
{
    struct spvmut *grower =
        mutator_for("outline-function,add-parameter,parameter-to-global,parameter-to-pointer,"
                    "parameters-to-struct",
                    "20");
    struct spvmut *shrinker =
        mutator_for("absorb-function,forward-passed-value,fold-synonym,merge-blocks,"
                    "remove-unread-variable,remove-unused-value,remove-unused-declaration",
                    "1000");
    struct spvmut_bytes original = seed_named("defined-sort.comp.spv");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes grown = after(grower, original, seed);
        struct spvmut_bytes small = after(shrinker, grown, seed);
        assert_true(count_of_op(grown, SpvOpFunction) > count_of_op(original, SpvOpFunction));
        assert_true(assert_refines(original, grown, 1) && assert_refines(original, small, 1));
        assert_true(parsed(small)->inst_count <= parsed(original)->inst_count + 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_that_is_found_by_name_keeps_its_signature_and_result),
        cmocka_unit_test(shrinking_undoes_outlining_and_each_way_of_passing),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    failed += run_rows(cases, shader_case_holds);
    return failed;
}
