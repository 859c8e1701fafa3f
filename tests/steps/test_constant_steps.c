/* The traps in steps that replace constants and derive synonyms. */
#include "tests/steps/cases.h"

#define WITH_BLOCK_AT(set, binding)                                                                \
    two_entry_points("OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n"               \
                     "OpDecorate %other DescriptorSet " #set                                       \
                     "\nOpDecorate %other Binding " #binding,                                      \
                     "%block = OpTypeStruct %uint\n%pointer = OpTypePointer Uniform %block\n"      \
                     "%other = OpVariable %pointer Uniform\n",                                     \
                     3)
#define FLOATS "%float = OpTypeFloat 32\n%3f = OpConstant %float 3\n"
#define PAIR "%pair = OpTypeVector %uint 2\n"
#define USE(type, value) "%used = OpCopyObject " type " " value "\nOpReturn"

/* Two entry points, whose one function has a constant operand. */
static struct spvmut_bytes two_entry_points(const char *decorations, const char *declarations,
                                            uint32_t minor_version)
{
    return module_from((struct module_text){
        .minor_version = minor_version,
        .header = joined("OpEntryPoint GLCompute %main \"other\"\n" COMPUTE("1"), decorations),
        .declarations = joined(declarations, "%7u = OpConstant %uint 7"),
        .body = "%y = OpIMul %uint %7u %7u",
    });
}

static bool step_applies(const char *step, const char *declarations, const char *body)
{
    return applies(one_step(step), shader(declarations, body, ""));
}

static void the_known_buffer_needs_its_binding_and_the_profile(void **state)
{
    struct spvmut_options options = {.only = "load-known-constant", .steps = "1"};
    assert_true(applies(mutator_with(options), WITH_BLOCK_AT(3, 254)));
    assert_declines(mutator_with(options), WITH_BLOCK_AT(3, 255));
    options.profile = "original";
    assert_declines(mutator_with(options), WITH_BLOCK_AT(3, 254));
}

static void the_known_buffer_is_made_once_and_goes_when_unused(void **state)
{
    struct spvmut_bytes original = two_entry_points("", "", 4);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes module = after(mutator_for("load-known-constant", "2"), original, seed);
        module = after(mutator_for("load-known-constant", "2"), module, seed);
        assert_valid(module, "vulkan1.2");
        assert_int_equal(count_of_op(module, SpvOpVariable), 1);
        assert_int_equal(count_of_op(module, SpvOpLoad), 4);

        module = after(mutator_for("shrink", "200"), module, seed);
        assert_valid(module, "vulkan1.2");
        assert_int_equal(count_of_op(module, SpvOpVariable), 0);
        assert_int_equal(count_of_op(module, SpvOpDecorate), 0);
    }
}

static void a_buffer_of_the_shader_stays_though_unused(void **state)
{
    assert_declines(one_step("remove-unused-declaration"), WITH_BLOCK_AT(3, 255));
}

static void specialization_constants_are_fixed_and_fold_back(void **state)
{
    struct spvmut_bytes original = seed_named("defined-vectors.comp.spv");
    struct spvmut_bytes module =
        after(mutator_for("specialize-constant,route-through-spec-array,duplicate-constant", "60"),
              original, 0);
    assert_true(count_of_op(module, SpvOpSpecConstantOp) > 0);
    assert_int_equal(count_of_op(module, SpvOpDecorate), count_of_op(original, SpvOpDecorate));
    module = after(mutator_for("shrink", "2000"), module, 0);
    for (SpvOp op = SpvOpSpecConstantTrue; op <= SpvOpSpecConstantOp; op++)
        assert_int_equal(count_of_op(module, op), 0);
}

static void disguised_constants_keep_their_values(void **state)
{
    static const char *const names[] = {"defined-narrow.comp.spv", "defined-wide.comp.spv"};
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes original = seed_named(names[seed % COUNT_OF(names)]);
        assert_true(
            assert_refines(original, after(mutator_for("constants", "60"), original, seed), seed));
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
        const char *declarations = joined(FLOATS, cases[i].declaration);
        struct module *module = parsed(shader(declarations, USE("%float", "%k"), ""));
        assert_int_equal(constant_is_literal(module->section_last[SECTION_DECLARATIONS]),
                         cases[i].applies);
    }
}

static void a_null_condition_does_not_hide_that_false_is_known(void **state)
{
    struct spvmut_bytes original = shader(
        "%null = OpConstantNull %bool",
        "%y = OpLogicalOr %bool %null %false\n%z = OpLogicalAnd %bool %y %null\nOpReturn", "");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct module *module = parsed(after(mutator_for("constants", "12"), original, seed));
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
        struct spvmut_bytes module =
            after(mutator_for("swap-constant-signedness", "3"), original, seed);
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
