/* The traps in steps that replace constants and derive synonyms. */
#include "tests/support.h"

enum {
    SEEDS = 24
};

#define BLOCK_AT(set, binding)                                                                     \
    "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n"                                \
    "OpDecorate %other DescriptorSet " #set "\nOpDecorate %other Binding " #binding "\n"           \
    "%uint = OpTypeInt 32 0\n%block = OpTypeStruct %uint\n"                                        \
    "%pointer = OpTypePointer Uniform %block\n%other = OpVariable %pointer Uniform\n"
#define FLOATS "%float = OpTypeFloat 32\n%3f = OpConstant %float 3\n"
#define PAIR "%pair = OpTypeVector %uint 2\n"
#define USE(type, value) "%used = OpCopyObject " type " " value "\nOpReturn"

/* Two entry points, whose one function has a constant operand. */
static struct spvmut_bytes two_entry_points(const char *declarations, uint32_t minor_version)
{
    char *text = format("OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                        "OpEntryPoint GLCompute %%main \"a\"\nOpEntryPoint GLCompute %%main \"b\"\n"
                        "OpExecutionMode %%main LocalSize 1 1 1\n%s"
                        "%%void = OpTypeVoid\n%%void_fn = OpTypeFunction %%void\n"
                        "%%7u = OpConstant %%uint 7\n%%main = OpFunction %%void None %%void_fn\n"
                        "%%entry = OpLabel\n%%y = OpIMul %%uint %%7u %%7u\nOpReturn\nOpFunctionEnd",
                        declarations);
    struct spvmut_bytes module = from_assembly(text, minor_version);
    free(text);
    return module;
}

static bool applies(struct spvmut_options options, struct spvmut_bytes module)
{
    assert_valid(module, "vulkan1.1");
    options.steps = "1";
    struct spvmut *mutator = mutator_with(options);
    bool applied = false;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes mutant;
        enum spvmut_status status =
            spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, seed, &mutant);
        assert_true(status == SPVMUT_OK || status == SPVMUT_NO_MUTANT);
        if (status == SPVMUT_OK)
            assert_valid(mutant, "vulkan1.1");
        applied |= status == SPVMUT_OK;
    }
    return applied;
}

static bool step_applies(const char *step, const char *declarations, const char *body)
{
    return applies((struct spvmut_options){.only = step}, shader(declarations, body, ""));
}

static struct spvmut_bytes after(const char *steps, const char *count, struct spvmut_bytes module,
                                 uint64_t seed)
{
    return mutant_of(mutator_with((struct spvmut_options){.only = steps, .steps = count}), module,
                     seed);
}

static void the_known_buffer_needs_its_binding_and_the_profile(void **state)
{
    struct spvmut_options options = {.only = "load-known-constant"};
    assert_true(applies(options, two_entry_points(BLOCK_AT(3, 254), 3)));
    assert_false(applies(options, two_entry_points(BLOCK_AT(3, 255), 3)));
    options.profile = "original";
    assert_false(applies(options, two_entry_points(BLOCK_AT(3, 254), 3)));
}

static void the_known_buffer_is_made_once_and_goes_when_unused(void **state)
{
    struct spvmut_bytes original = two_entry_points("%uint = OpTypeInt 32 0\n", 4);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes module = after("load-known-constant", "2", original, seed);
        module = after("load-known-constant", "2", module, seed);
        assert_valid(module, "vulkan1.2");
        assert_int_equal(count_of_op(module, SpvOpVariable), 1);
        assert_int_equal(count_of_op(module, SpvOpLoad), 4);

        module = after("shrink", "200", module, seed);
        assert_valid(module, "vulkan1.2");
        assert_int_equal(count_of_op(module, SpvOpVariable), 0);
        assert_int_equal(count_of_op(module, SpvOpDecorate), 0);
    }
}

static void a_buffer_of_the_shader_stays_though_unused(void **state)
{
    assert_false(applies((struct spvmut_options){.only = "remove-unused-declaration"},
                         two_entry_points(BLOCK_AT(3, 255), 3)));
}

static void specialization_constants_are_fixed_and_fold_back(void **state)
{
    struct spvmut_bytes original = seed_named("defined-vectors.comp.spv");
    struct spvmut_bytes module =
        after("specialize-constant,route-through-spec-array,duplicate-constant", "60", original, 0);
    assert_true(count_of_op(module, SpvOpSpecConstantOp) > 0);
    assert_int_equal(count_of_op(module, SpvOpDecorate), count_of_op(original, SpvOpDecorate));
    module = after("shrink", "2000", module, 0);
    for (SpvOp op = SpvOpSpecConstantTrue; op <= SpvOpSpecConstantOp; op++)
        assert_int_equal(count_of_op(module, op), 0);
}

static void disguised_constants_keep_their_values(void **state)
{
    static const char *const names[] = {"defined-narrow.comp.spv", "defined-wide.comp.spv"};
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes original = seed_named(names[seed % COUNT_OF(names)]);
        assert_true(assert_refines(original, after("constants", "60", original, seed), seed));
    }
}

static void only_values_that_are_certain_are_disguised(void **state)
{
    static const struct {
        const char *declaration;
        bool applies;
    } cases[] = {
        {"%k = OpConstant %float 1.5", true},       {"%k = OpSpecConstant %float 1.5", false},
        {"%k = OpConstant %float 0x1p-140", false}, {"%k = OpConstant %float 0x1p+128", false},
        {"%k = OpConstant %float -0.0", false},     {"%k = OpUndef %float", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *declarations = format("%s%s", FLOATS, cases[i].declaration);
        struct module *module = parsed(shader(declarations, USE("%float", "%k"), ""));
        assert_int_equal(constant_is_literal(module->section_last[SECTION_DECLARATIONS]),
                         cases[i].applies);
        free(declarations);
    }
}

static void a_null_condition_does_not_hide_that_false_is_known(void **state)
{
    struct spvmut_bytes original = shader(
        "%null = OpConstantNull %bool",
        "%y = OpLogicalOr %bool %null %false\n%z = OpLogicalAnd %bool %y %null\nOpReturn", "");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct module *module = parsed(after("constants", "12", original, seed));
        bool truth;
        assert_true(known_condition(constant_bool(module, false), &truth));
    }
}

static void signedness_stays_where_it_must_match(void **state)
{
    struct spvmut_bytes original = shader("",
                                          "%y = OpUDiv %uint %x %2u\n%z = OpUMod %uint %y %2u\n"
                                          "%w = OpBitFieldUExtract %uint %2u %0u %1u\nOpReturn",
                                          "");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes module = after("swap-constant-signedness", "3", original, seed);
        assert_int_equal(count_of_op(module, SpvOpTypeInt), 2);
        assert_valid(module, "vulkan1.1");
    }
}

static void a_division_is_not_hoisted(void **state)
{
    assert_true(
        step_applies("hoist-to-spec-op", "", "%y = OpIMul %uint %1u %0u\n" USE("%uint", "%y")));
    assert_false(
        step_applies("hoist-to-spec-op", "", "%y = OpUDiv %uint %1u %0u\n" USE("%uint", "%y")));
}

static void synonyms_follow_from_exact_operations_only(void **state)
{
#define TWICE(operation) "%y = " operation "\n%z = " operation "\n"
#define PARTS                                                                                      \
    "%v = OpCompositeConstruct %pair %x %x\n%n = OpNot %pair %v\n"                                 \
    "%a = OpCompositeExtract %uint %n 0\n%b = OpCompositeExtract %uint %n 1\n"
    static const struct {
        const char *body;
        bool applies;
    } cases[] = {
        {TWICE("OpIMul %uint %x %x") USE("%uint", "%z"), true},
        {TWICE("OpFDiv %float %3f %3f") USE("%float", "%z"), false},
        {PARTS "%z = OpCompositeConstruct %pair %a %b\n" USE("%pair", "%z"), true},
        {PARTS "%z = OpCompositeConstruct %pair %b %a\n" USE("%pair", "%z"), false},
        {PARTS "%i = OpCompositeInsert %pair %x %n 1\n%z = OpCompositeExtract %uint %i 1\n" USE(
             "%uint", "%z"),
         true},
        {PARTS "%i = OpCompositeInsert %pair %x %n 1\n%z = OpCompositeExtract %uint %i 0\n" USE(
             "%uint", "%z"),
         false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(step_applies("derive-synonym", FLOATS PAIR, cases[i].body),
                         cases[i].applies);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_known_buffer_needs_its_binding_and_the_profile),
        cmocka_unit_test(the_known_buffer_is_made_once_and_goes_when_unused),
        cmocka_unit_test(a_buffer_of_the_shader_stays_though_unused),
        cmocka_unit_test(specialization_constants_are_fixed_and_fold_back),
        cmocka_unit_test(disguised_constants_keep_their_values),
        cmocka_unit_test(only_values_that_are_certain_are_disguised),
        cmocka_unit_test(a_null_condition_does_not_hide_that_false_is_known),
        cmocka_unit_test(signedness_stays_where_it_must_match),
        cmocka_unit_test(a_division_is_not_hoisted),
        cmocka_unit_test(synonyms_follow_from_exact_operations_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
