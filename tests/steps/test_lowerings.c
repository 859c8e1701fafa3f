/* Generated helpers, and the shapes and hints that come with them. */
#include "mutator/ir/inst.h"
#include "tests/steps/cases.h"

/* Its only integer operands are in main. */
static struct spvmut_bytes with_function(const char *function)
{
    return shader(UNARY_TYPE, "%y = OpNot %uint %x\nOpReturn", function);
}

static void a_helper_is_reused_until_it_changes(void **state)
{
    /* One level of calls keeps the step out of the helper. */
    struct spvmut *mutator = mutator_with(
        (struct spvmut_options){.only = "lower-byte-swap", .steps = "3", .budget = "calls=1"});
    struct spvmut_bytes module = after(mutator, with_function(""), 0);
    module = after(mutator, module, 1);
    assert_int_equal(count_of_op(module, SpvOpFunctionCall), 12);
    assert_int_equal(count_of_op(module, SpvOpFunction), 2);

    struct words words = words_of(module);
    size_t at = HEADER_WORDS;
    while ((words.at[at] & SpvOpCodeMask) != SpvOpBitwiseOr)
        at += words.at[at] >> SpvWordCountShift;
    words.at[at] += SpvOpBitwiseAnd - SpvOpBitwiseOr;
    assert_int_equal(count_of_op(mutant_of(mutator, module, 2), SpvOpFunction), 3);
}

static void a_helper_never_calls_itself(void **state)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        assert_valid(after(mutator_for("lower-byte-swap", "6"), with_function(""), seed),
                     "vulkan1.1");
}

static void shrinking_removes_all_that_these_steps_add(void **state)
{
    static const char steps[] = "lowerings,shapes,inline-call,expect-value,assume-true,"
                                "annotate-variable,group-decoration";
    static const char *const names[] = {"defined-gcd.comp.spv", "fragment-mediump.frag.spv"};
    static const SpvOp added[] = {SpvOpCapability, SpvOpExtension, SpvOpExtInst,
                                  SpvOpString,     SpvOpLine,      SpvOpDecorationGroup,
                                  SpvOpName,       SpvOpSource,    SpvOpDecorateString};
    for (uint64_t seed = 0; seed < 8; seed++) {
        struct spvmut_bytes module = seed_named(names[seed % COUNT_OF(names)]);
        struct spvmut_bytes small = shrunk(after(mutator_for(steps, "40"), module, seed));
        assert_valid(small, "vulkan1.3");
        for (size_t i = 0; i < COUNT_OF(added); i++)
            assert_in_range(count_of_op(small, added[i]), 0, count_of_op(module, added[i]));
    }
}

#define PAIR PRIVATE_PAIR("%a") "%b = OpVariable %pair_ptr Private\n" GLOBAL LOCAL_POINTER

static void an_array_is_not_copied_onto_itself(void **state)
{
    assert_declines(one_step("lower-array-write"),
                    shader(PAIR, "OpCopyMemory %a %a\nOpReturn", ""));
    struct spvmut_bytes copy = shader(PAIR, "OpCopyMemory %a %b\nOpReturn", "");
    assert_int_equal(count_of_op(after(one_step("lower-array-write"), copy, 0), SpvOpLoopMerge), 1);
}

#define CALL "%r = OpFunctionCall %void %f\nOpReturn"
#define WITH_LOCAL(body) CALLEE("%own = OpVariable %local Function\n" body "\nOpReturn")
#define LOOP(body, end)                                                                            \
    "OpBranch %header\n%header = OpLabel\n" body "\nOpLoopMerge %end %header None\n"               \
    "OpBranchConditional %false %header %end\n%end = OpLabel\n" end

static void only_calls_and_loops_without_effect_go(void **state)
{
    assert_declines(one_step("remove-idle-call"), shader(PAIR, CALL, WITH_LOCAL("OpStore %v %1u")));
    struct spvmut_bytes copy = shader(PAIR, "OpCopyMemory %a %b\nOpReturn", "");
    struct spvmut_bytes unread = after(one_step("lower-array-write"), copy, 0);
    assert_int_equal(count_of_op(after(one_step("remove-idle-call"), unread, 0), SpvOpFunctionCall),
                     0);
    copy = shader(PAIR, "OpCopyMemory %a %b\n%y = OpLoad %pair %a\nOpReturn", "");
    assert_declines(one_step("remove-idle-call"), after(one_step("lower-array-write"), copy, 0));
    struct spvmut_bytes call = shader(PAIR, CALL, WITH_LOCAL("OpStore %own %1u"));
    assert_int_equal(count_of_op(after(one_step("remove-idle-call"), call, 0), SpvOpFunctionCall),
                     0);

    assert_declines(
        one_step("remove-idle-construct"),
        shader(PAIR, CALL, WITH_LOCAL(LOOP("OpStore %own %1u", "%y = OpLoad %uint %own"))));
    assert_declines(one_step("remove-idle-construct"),
                    shader(PAIR, CALL, WITH_LOCAL(LOOP("%y = OpNot %uint %1u", "OpStore %v %y"))));
    struct spvmut_bytes loop = shader(PAIR, CALL, WITH_LOCAL(LOOP("OpStore %own %1u", "")));
    assert_int_equal(count_of_op(after(one_step("remove-idle-construct"), loop, 0), SpvOpLoopMerge),
                     0);
}

static void precision_that_is_high_and_matters_is_not_lowered(void **state)
{
    assert_declines(one_step("carry-relaxed-precision,add-relaxed-precision"),
                    seed_named("compute-float-math.comp.spv"));
}

static void a_fixed_pipeline_gets_no_new_demands(void **state)
{
    assert_declines(mutator_with((struct spvmut_options){
                        .only = "add-unused-resource,add-unused-stage-variable,assume-true,"
                                "expect-value,annotate-variable,describe-function",
                        .profile = "original"}),
                    seed_named("fragment-mediump.frag.spv"));
    assert_declines(
        mutator_with((struct spvmut_options){.only = "raise-version", .profile = "original"}),
        with_function(""));
}

static void new_bindings_are_few_and_distinct(void **state)
{
    struct module *module = parsed(
        after(mutator_for("add-unused-resource", "50"), seed_named("defined-gcd.comp.spv"), 0));
    uint32_t taken = 0;
    foreach_inst_in_module (inst, module) {
        if (inst->op == SpvOpDecorate && inst->words[1] == SpvDecorationBinding) {
            assert_false(taken >> inst->words[2] & 1);
            taken |= 1U << inst->words[2];
        }
    }
    assert_int_equal(__builtin_popcount(taken), 6);
}

static struct spvmut_bytes old_storage_buffer(const char *marker, const char *exit)
{
    char *header = format("%sOpSourceExtension \"%s\"\n"
                          "OpDecorate %%Data BufferBlock\nOpMemberDecorate %%Data 0 Offset 0\n"
                          "OpDecorate %%data DescriptorSet 0\nOpDecorate %%data Binding 0",
                          COMPUTE("1"), marker);
    char *body = format("%%word = OpAccessChain %%word_ptr %%data %%0u\nOpStore %%word %%0u\n"
                        "%s\n%%end = OpLabel",
                        exit);
    struct spvmut_bytes module = module_from((struct module_text){
        .header = header,
        .declarations =
            "%bool = OpTypeBool\n%true = OpConstantTrue %bool\n%0u = OpConstant %uint 0\n"
            "%Data = OpTypeStruct %uint\n%Data_ptr = OpTypePointer Uniform %Data\n"
            "%word_ptr = OpTypePointer Uniform %uint\n%data = OpVariable %Data_ptr Uniform",
        .body = body,
    });
    free(header);
    free(body);
    return module;
}

static void assert_raised_to(struct spvmut_bytes module, uint32_t minor, const char *env)
{
    struct spvmut_bytes raised = after(mutator_for("raise-version", "10"), module, 0);
    assert_int_equal(words_of(raised).at[1], SPIRV_VERSION(1, minor));
    assert_valid(raised, env);
    assert_true(assert_refines(module, raised, 0));
}

static void the_version_rises_as_far_as_environment_and_code_allow(void **state)
{
    assert_raised_to(old_storage_buffer("", "OpBranch %end"), 6, "vulkan1.3");
    assert_raised_to(old_storage_buffer("", "OpBranchConditional %true %end %end"), 5, "vulkan1.2");
    assert_raised_to(old_storage_buffer("spvmut/1 settings env=vulkan1.1", "OpBranch %end"), 3,
                     "vulkan1.1");
    assert_declines(one_step("raise-version"),
                    old_storage_buffer("spvmut/1 settings env=vulkan1.0", "OpBranch %end"));
}

static struct spvmut_bytes electing(const char *capabilities)
{
    return module_from((struct module_text){
        .minor_version = 3,
        .capabilities = capabilities,
        .header = COMPUTE("1"),
        .declarations = "%bool = OpTypeBool\n%subgroup = OpConstant %uint 3",
        .body = "%first = OpGroupNonUniformElect %bool %subgroup",
    });
}

static void a_capability_stays_for_one_that_it_implies(void **state)
{
    assert_declines(one_step("remove-unused-requirement"),
                    electing("OpCapability GroupNonUniformVote"));
    struct spvmut_bytes both =
        electing("OpCapability GroupNonUniform\nOpCapability GroupNonUniformVote");
    assert_int_equal(
        count_of_op(after(mutator_for("remove-unused-requirement", "5"), both, 0), SpvOpCapability),
        2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_helper_is_reused_until_it_changes),
        cmocka_unit_test(a_helper_never_calls_itself),
        cmocka_unit_test(shrinking_removes_all_that_these_steps_add),
        cmocka_unit_test(an_array_is_not_copied_onto_itself),
        cmocka_unit_test(only_calls_and_loops_without_effect_go),
        cmocka_unit_test(precision_that_is_high_and_matters_is_not_lowered),
        cmocka_unit_test(a_fixed_pipeline_gets_no_new_demands),
        cmocka_unit_test(new_bindings_are_few_and_distinct),
        cmocka_unit_test(the_version_rises_as_far_as_environment_and_code_allow),
        cmocka_unit_test(a_capability_stays_for_one_that_it_implies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
