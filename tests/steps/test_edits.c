/* The steps that change or remove existing code, and the uses that must stop them. */
#include "mutator/analysis/influence.h"
#include "mutator/analysis/uniformity.h"
#include "tests/steps/cases.h"

/* %out is a buffer that the shader writes, %table a private array of two, and %slot shared. */
#define ANNOTATIONS                                                                                \
    "OpDecorate %block BufferBlock\nOpMemberDecorate %block 0 Offset 0\n"                          \
    "OpMemberDecorate %block 1 Offset 4\nOpDecorate %out DescriptorSet 0\n"                        \
    "OpDecorate %out Binding 0\n"
#define DECLARATIONS                                                                               \
    "%bool = OpTypeBool\n%float = OpTypeFloat 32\n%0u = OpConstant %uint 0\n"                      \
    "%1u = OpConstant %uint 1\n%2u = OpConstant %uint 2\n%3u = OpConstant %uint 3\n"               \
    "%block = OpTypeStruct %uint %uint\n%block_ptr = OpTypePointer Uniform %block\n"               \
    "%word_ptr = OpTypePointer Uniform %uint\n%out = OpVariable %block_ptr Uniform\n"              \
    "%shared = OpTypePointer Workgroup %uint\n%slot = OpVariable %shared Workgroup\n"              \
    "%undef = OpUndef %uint\n" GLOBAL PRIVATE_PAIR("%table") UNARY_TYPE

/* %s is the value that changes: the module's only subtraction. */
#define START                                                                                      \
    "%first = OpAccessChain %word_ptr %out %0u\n%second = OpAccessChain %word_ptr %out %1u\n"      \
    "%s = OpISub %uint %2u %1u\n"
#define DIVIDE_BY(value) "%q = OpUDiv %uint %3u " value "\nOpStore %first %q\n"
#define INDEX_BY(value) "%e = OpAccessChain %global %table " value "\nOpStore %e %1u\n"
#define IF_ONE(then) "%is = OpIEqual %bool %s %1u\n" SELECTION("%is", then "\nOpBranch %fi")
#define MASKED(value, mask) "%m = OpBitwiseAnd %uint " value " " mask "\n"

static struct spvmut_bytes module_with(const char *notes, const char *body, const char *functions)
{
    return module_from((struct module_text){
        .capabilities = "OpExtension \"SPV_KHR_no_integer_wrap_decoration\"",
        .header = joined(joined(COMPUTE("1"), notes ? notes : ""), ANNOTATIONS),
        .declarations = DECLARATIONS,
        .body = joined(START, body),
        .functions = functions});
}

enum answer {
    NEVER,
    IF_SURE,
    ALWAYS
};

static const struct slice_case {
    const char *name;
    enum answer answer;
    const char *body, *functions, *notes;
} slice_cases[] = {
    {"a store to a buffer", ALWAYS, "OpStore %first %s"},
    {"a dividend", ALWAYS, "%q = OpUDiv %uint %s %3u\nOpStore %first %q"},
    {"a signed dividend beside an unknown divisor", NEVER,
     "%d = OpLoad %uint %second\n%q = OpSDiv %uint %s %d\nOpStore %first %q"},
    {"a divisor", NEVER, DIVIDE_BY("%s")},
    {"a guarded divisor", IF_SURE, "%g = OpBitwiseOr %uint %s %1u\n" DIVIDE_BY("%g")},
    {"a shift", NEVER, "%q = OpShiftLeftLogical %uint %1u %s\nOpStore %first %q"},
    {"an index", NEVER, INDEX_BY("%s")},
    {"a guarded index", IF_SURE, MASKED("%s", "%1u") INDEX_BY("%m")},
    {"an index whose guard is too wide", NEVER, MASKED("%s", "%3u") INDEX_BY("%m")},
    {"the mask of an index", NEVER, MASKED("%3u", "%s") INDEX_BY("%m")},
    {"an index by way of a float", NEVER,
     "%f = OpConvertUToF %float %s\n%b = OpBitcast %uint %f\n" MASKED("%b", "%1u") INDEX_BY("%m")},
    {"a float that becomes an integer", NEVER,
     "%f = OpConvertUToF %float %s\n%b = OpConvertFToU %uint %f\nOpStore %first %b"},
    {"a choice of an undefined index", NEVER,
     "%is = OpIEqual %bool %s %1u\n%b = OpSelect %uint %is %1u %undef\n" MASKED("%b", "%1u")
         INDEX_BY("%m")},
    {"a divisor by way of a variable", NEVER,
     "OpStore %v %s\n%l = OpLoad %uint %v\n" DIVIDE_BY("%l")},
    {"a divisor by way of a buffer", NEVER,
     "OpStore %second %s\n%l = OpLoad %uint %second\n" DIVIDE_BY("%l")},
    {"a divisor from another member", ALWAYS,
     "OpStore %first %s\n%l = OpLoad %uint %second\n" DIVIDE_BY("%l")},
    {"a divisor by way of a call", NEVER, "%r = OpFunctionCall %uint %f %s\n" DIVIDE_BY("%r"),
     UNARY("OpReturnValue %p")},
    {"a call", ALWAYS, "%r = OpFunctionCall %uint %f %s\nOpStore %first %r",
     UNARY("OpReturnValue %p")},
    {"a generated function", NEVER, "%r = OpFunctionCall %uint %f %s\nOpStore %first %r",
     UNARY("OpReturnValue %p"), "OpName %f \"spvmut.same\"\n"},
    {"a sum that must not wrap", NEVER, "%sum = OpIAdd %uint %s %1u\nOpStore %first %sum", NULL,
     "OpDecorate %sum NoSignedWrap\n"},
    {"the exit of a loop", NEVER,
     LOOP_OF("OpBranch %latch",
             "%is = OpIEqual %bool %s %1u\nOpBranchConditional %is %end %header")},
    {"the condition of a harmless arm", IF_SURE, IF_ONE("OpStore %v %1u")},
    {"the condition of a barrier", NEVER, IF_ONE(BARRIER)},
    {"the condition of a shared store", NEVER, IF_ONE("OpStore %slot %1u")},
    {"the condition of a division", NEVER,
     "%l = OpLoad %uint %second\n" IF_ONE("%q = OpUDiv %uint %3u %l")},
    {"the condition that sets a divisor", NEVER,
     IF_ONE("OpStore %v %1u") "%l = OpLoad %uint %v\n%g = OpBitwiseOr %uint %l %1u\n" DIVIDE_BY(
         "%g")},
    {"the operand of an atomic", ALWAYS, "%a = OpAtomicIAdd %uint %first %1u %0u %s"},
    {"a divisor by way of an atomic", NEVER,
     "%a = OpAtomicIAdd %uint %second %1u %0u %s\n%g = OpBitwiseOr %uint %a %1u\n" DIVIDE_BY("%g")},
};

static void slice_gives_its_answer(void **state)
{
    const struct slice_case *test = *state;
    struct module *module = parsed(module_with(test->notes, test->body, test->functions));
    struct influence influence = {module};
    influence_add_value(&influence, first_with_op(module, SpvOpISub));
    bool is_harmless = influence_is_harmless(&influence);
    assert_int_equal(!is_harmless ? NEVER : influence.needs_sure ? IF_SURE : ALWAYS, test->answer);
}

static void facts_stop_a_change_or_go_with_it(void **state)
{
    struct module *module =
        parsed(module_with(NULL, "%copy = OpCopyObject %uint %s\nOpStore %first %copy", NULL));
    struct inst *value = first_with_op(module, SpvOpISub);
    struct inst *copy = first_with_op(module, SpvOpCopyObject);
    facts_record_equal(module, value, copy);
    struct influence influence = {module};
    influence_add_value(&influence, copy);
    assert_true(influence_is_harmless(&influence));
    influence_drop_facts(&influence);
    assert_ptr_equal(original_of(copy), copy);

    facts_record_equal(module, operand(value, 1), copy);
    influence = (struct influence){module};
    influence_add_value(&influence, value);
    assert_false(influence_is_harmless(&influence));
}

static const struct sure_case {
    const char *name;
    bool is_sure;
    const char *body; /* %t is asked about */
} sure_cases[] = {
    {"a guarded quotient", true, "%g = OpBitwiseOr %uint %s %1u\n%t = OpUDiv %uint %3u %g\n"},
    {"an unguarded shift", false,
     "%l = OpIMul %uint %s %s\n%t = OpShiftLeftLogical %uint %1u %l\n"},
    {"a phi", true, IF_ONE("") "%t = OpPhi %uint %1u %entry %s %then\n"},
    {"a phi of an undefined value", false, IF_ONE("") "%t = OpPhi %uint %undef %entry %s %then\n"},
    {"a variable that counts", true,
     "OpStore %v %s\n%l = OpLoad %uint %v\n%n = OpIAdd %uint %l %1u\nOpStore %v %n\n"
     "%t = OpLoad %uint %v\n"},
    {"a variable that one arm sets", false, IF_ONE("OpStore %v %s") "%t = OpLoad %uint %v\n"},
    {"a variable that starts from itself", false,
     "%l = OpLoad %uint %v\nOpStore %v %l\n%t = OpLoad %uint %v\n"},
};

static void sure_values_are_told_apart(void **state)
{
    const struct sure_case *test = *state;
    struct inst *asking = first_with_op(
        parsed(module_with(NULL, joined(test->body, "%not = OpNot %uint %t"), NULL)), SpvOpNot);
    assert_int_equal(value_may_decide_branch(operand(asking, 0), asking->block), test->is_sure);
}

#define ONE_TRIP(body)                                                                             \
    LOOP_OF(body "\nOpBranch %latch",                                                              \
            "%is = OpIEqual %bool %s %1u\nOpBranchConditional %is %end %header")

static const struct removal_case {
    const char *name, *step, *profile;
    SpvOp op;
    bool goes; /* with some seed, an instruction with that opcode does */
    const char *body, *functions;
} removal_cases[] = {
    {"a result, with its tree", "remove-effect", NULL, SpvOpISub, true, "OpStore %first %s"},
    {"the last result", "remove-effect", "original", SpvOpStore, false, "OpStore %first %s"},
    {"one of two results", "remove-effect", "original", SpvOpStore, true,
     "OpStore %first %s\nOpStore %second %s"},
    {"a store that sets a divisor", "remove-effect", NULL, SpvOpStore, false,
     "OpStore %second %s\n%l = OpLoad %uint %second\n%q = OpUDiv %uint %3u %l"},
    {"a call", "remove-effect", NULL, SpvOpFunctionCall, true, "%r = OpFunctionCall %void %f",
     CALLEE("OpStore %v %1u\nOpReturn")},
    {"a call that sets a divisor", "remove-effect", NULL, SpvOpFunctionCall, false,
     "%r = OpFunctionCall %void %f\n%l = OpLoad %uint %v\n%q = OpUDiv %uint %3u %l",
     CALLEE("OpStore %v %1u\nOpReturn")},
    {"a loop", "remove-construct", NULL, SpvOpLoopMerge, true, ONE_TRIP("OpStore %first %s")},
    {"a loop that makes a divisor", "remove-construct", NULL, SpvOpLoopMerge, false,
     ONE_TRIP("%n = OpIAdd %uint %s %s") DIVIDE_BY("%n")},
    {"a loop with a barrier", "remove-construct", NULL, SpvOpLoopMerge, false, ONE_TRIP(BARRIER)},
    {"a selection with a phi", "remove-construct", NULL, SpvOpPhi, true,
     IF_ONE("") "%t = OpPhi %uint %1u %entry %s %then\nOpStore %first %t"},
    {"an early return", "remove-construct", NULL, SpvOpSelectionMerge, false,
     "%is = OpIEqual %bool %s %1u\n" SELECTION("%is", "OpReturn") DIVIDE_BY("%0u")},
    {"a barrier with nothing to order", "remove-barrier", NULL, SpvOpControlBarrier, true, BARRIER},
    {"a barrier between shared accesses", "remove-barrier", NULL, SpvOpControlBarrier, false,
     "OpStore %slot %s\n" BARRIER "%l = OpLoad %uint %slot"},
    {"a second barrier there", "remove-barrier", NULL, SpvOpControlBarrier, true,
     "OpStore %slot %s\n" BARRIER BARRIER "%l = OpLoad %uint %slot"},
    {"a tail with a barrier", "remove-tail", NULL, SpvOpControlBarrier, true,
     "OpStore %slot %s\n" ONE_TRIP(BARRIER) "%l = OpLoad %uint %slot\n" DIVIDE_BY("%l")},
    {"a tail with the last result", "remove-tail", "original", SpvOpStore, false,
     "OpStore %first %s"},
    {"a guard", "simplify-value", NULL, SpvOpBitwiseAnd, false,
     MASKED("%3u", "%1u") INDEX_BY("%m")},
};

static void removal_case_holds(void **state)
{
    const struct removal_case *test = *state;
    struct spvmut_bytes module = module_with(NULL, test->body, test->functions);
    struct spvmut *mutator = mutator_with(
        (struct spvmut_options){.only = test->step, .steps = "1", .profile = test->profile});
    bool went = false;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes mutant;
        enum spvmut_status status =
            spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, seed, &mutant);
        if (status == SPVMUT_NO_MUTANT)
            continue;
        assert_int_equal(status, SPVMUT_OK);
        assert_valid(mutant, env_lowest_vulkan(words_of(module)));
        assert_stays_defined(module, mutant, seed);
        went |= count_of_op(mutant, test->op) < count_of_op(module, test->op);
    }
    assert_int_equal(went, test->goes);
}

#define COUNT_UNTIL(exit_test, body)                                                               \
    "OpBranch %header\n%header = OpLabel\n%i = OpPhi %uint %0u %entry %next %body\n"               \
    "%done = " exit_test "\nOpLoopMerge %end %body None\nOpBranchConditional %done %end %body\n"   \
    "%body = OpLabel\n" body "\n%next = OpIAdd %uint %i %1u\nOpBranch %header\n%end = OpLabel\n"

static void a_loop_only_gets_shorter(void **state)
{
    static const char *const loops[] = {
        COUNT_UNTIL("OpUGreaterThanEqual %bool %i %2u", INDEX_BY("%i")),
        COUNT_UNTIL("OpSLessThan %bool %1u %i", INDEX_BY("%i")),
    };
    struct spvmut *mutator = one_step("shorten-loop");
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes module = module_with(NULL, loops[seed % COUNT_OF(loops)], NULL);
        assert_true(assert_stays_defined(module, mutant_of(mutator, module, seed), seed));
    }
    assert_declines(mutator,
                    module_with(NULL,
                                COUNT_UNTIL("OpUGreaterThanEqual %bool %i %2u", "") DIVIDE_BY("%i"),
                                NULL));
}

static void edits_add_no_demands_under_the_original_profile(void **state)
{
    struct spvmut *mutator = mutator_with(
        (struct spvmut_options){.only = "edits", .steps = "40", .profile = "original"});
    static const char *const names[] = {"defined-calls.comp.spv", "vertex-displace.vert.spv"};
    static const SpvOp demands[] = {SpvOpCapability, SpvOpExtension, SpvOpVariable};
    for (uint32_t seed = 0; seed < 16; seed++) {
        struct spvmut_bytes module = seed_named(names[seed % 2]);
        struct spvmut_bytes mutant = mutant_of(mutator, module, seed);
        assert_valid(mutant, env_lowest_vulkan(words_of(module)));
        assert_stays_defined(module, mutant, seed);
        assert_int_equal(mutator->last.applied.count, 40);
        for (size_t i = 0; i < COUNT_OF(demands); i++)
            assert_in_range(count_of_op(mutant, demands[i]), 0, count_of_op(module, demands[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(facts_stop_a_change_or_go_with_it),
        cmocka_unit_test(a_loop_only_gets_shorter),
        cmocka_unit_test(edits_add_no_demands_under_the_original_profile),
    };
    return run_rows(slice_cases, slice_gives_its_answer) +
           run_rows(sure_cases, sure_values_are_told_apart) +
           run_rows(removal_cases, removal_case_holds) + cmocka_run_group_tests(tests, NULL, NULL);
}
