/* Settings and facts, as they are stored in modules. */
#include "harnesses/interpreter/inputs.h"
#include "mutator/ir/marker.h"
#include "tests/support.h"

static struct spvmut_bytes with_settings(struct spvmut_bytes module,
                                         struct spvmut_settings settings)
{
    struct spvmut_bytes marked;
    assert_int_equal(
        spvmut_write_settings(harness_mutator(), module.data, module.size, &settings, &marked),
        SPVMUT_OK);
    return keep(marked);
}

static struct spvmut_settings settings_of(struct spvmut_bytes module)
{
    struct spvmut_settings settings;
    assert_int_equal(spvmut_read_settings(harness_mutator(), module.data, module.size, &settings),
                     SPVMUT_OK);
    return settings;
}

static size_t dead_blocks(const struct module *module)
{
    size_t count = 0;
    foreach_function (function, module)
        foreach_block (block, function)
            count += block->dead;
    return count;
}

/* Format 1, as users' corpora hold it. This text must stay readable, unchanged, for good. */
static const char format_1[] =
    "OpCapability Shader\n"
    "OpMemoryModel Logical GLSL450\n"
    "OpEntryPoint GLCompute %1 \"main\"\n"
    "OpExecutionMode %1 LocalSize 1 1 1\n"
    "OpSourceExtension \"spvmut/1 settings env=vulkan1.1 opt=--ccp,-Os val=--relax-block-layout "
    "inputs=7\"\n"
    "OpSourceExtension \"spvmut/1 facts seal=6c3426b239cd775f defined trips=8:5 dead=9 "
    "equal=5,7\"\n"
    "%2 = OpTypeVoid\n%3 = OpTypeFunction %2\n%4 = OpTypeBool\n%5 = OpConstantFalse %4\n"
    "%1 = OpFunction %2 None %3\n"
    "%6 = OpLabel\n%7 = OpCopyObject %4 %5\nOpBranch %8\n"
    "%8 = OpLabel\nOpLoopMerge %10 %9 None\nOpBranchConditional %7 %9 %10\n"
    "%9 = OpLabel\nOpBranch %8\n"
    "%10 = OpLabel\nOpReturn\nOpFunctionEnd\n";

static void format_1_opens_whole(void **state)
{
    struct spvmut_bytes stored = from_assembly(format_1, 3);
    struct spvmut_settings settings = settings_of(stored);
    assert_string_equal(settings.env, "vulkan1.1");
    assert_string_equal(settings.opt, "--ccp,-Os");
    assert_string_equal(settings.val, "--relax-block-layout");
    assert_int_equal(settings.inputs, 7);
    assert_true(settings.defined);

    struct module *module = parsed(stored);
    struct block *header = block_next(function_entry(module->functions.at[0]));
    bool truth;
    assert_int_equal(header->trips, 5);
    assert_true(block_next(header)->dead);
    assert_int_equal(dead_blocks(module), 1);
    assert_true(known_condition(operand(header->last, 0), &truth) && !truth);
    assert_true(same_bytes(with_settings(stored, settings), stored));
}

static void the_input_words_of_format_1_stay(void **state)
{
    const uint32_t expected[] = {0xc, 0x1ba2710b, 0xce653563, 0x93b7b194,
                                 0xd, 0xc62329cc, 0x2,        0x7f875c3b};
    for (uint32_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(input_word(7, 1, 2, i), expected[i]);
}

static void the_seal_ignores_only_the_generator_and_bound(void **state)
{
    struct spvmut_bytes module = from_assembly(format_1, 3);
    struct words words = words_of(module);
    words.at[2] ^= 0x1234;
    words.at[3] += 100;
    assert_int_equal(dead_blocks(parsed(module)), 1);
    for (size_t i = 1; i < words.count; i += i == 1 ? 4 : 1) {
        struct spvmut_settings settings = {0};
        words.at[i] ^= 0x100;
        spvmut_read_settings(harness_mutator(), module.data, module.size, &settings);
        assert_false(settings.defined);
        words.at[i] ^= 0x100;
    }
}

static void a_broken_seal_drops_the_facts_and_keeps_the_settings(void **state)
{
    struct spvmut_bytes module = from_assembly(format_1, 2);
    struct spvmut_bytes mutant =
        mutant_of(mutator_with((struct spvmut_options){.only = "hints"}), module, 0);
    assert_int_equal(dead_blocks(parsed(mutant)), 0);
    assert_false(settings_of(mutant).defined);
    assert_string_equal(settings_of(mutant).opt, "--ccp,-Os");
}

static void facts_travel_from_call_to_call(void **state)
{
    struct spvmut *adder =
        mutator_with((struct spvmut_options){.only = "dead-block", .steps = "1"});
    struct spvmut *storer = mutator_with((struct spvmut_options){.only = "store-in-dead-block"});
    struct spvmut_bytes module = seed_named("defined-bits.comp.spv");
    struct spvmut_bytes mutant;
    assert_int_equal(spvmut_mutate(storer, module.data, module.size, SIZE_MAX, 0, &mutant),
                     SPVMUT_NO_MUTANT);
    mutant = mutant_of(storer, mutant_of(adder, module, 0), 0);
    assert_true(count_of_op(mutant, SpvOpStore) > count_of_op(module, SpvOpStore));
    assert_int_equal(count_of_op(mutant, SpvOpSourceExtension), 2);
    assert_true(settings_of(mutant).defined);
}

static void livesafe_travels_and_covers_only_the_parameters_it_names(void **state)
{
    struct module *module = parsed(shader(
        "%of_uint = OpTypeFunction %uint %uint", "OpReturn",
        "%f = OpFunction %uint None %of_uint\n%p = OpFunctionParameter %uint\n%f_entry = OpLabel\n"
        "OpReturnValue %p\nOpFunctionEnd"));
    struct inst *definition = function_definition(module->functions.at[1]);
    for (uint32_t named = 0; named < 2; named++) {
        (named ? definition->next : definition)->flags |= INST_LIVESAFE;
        assert_true(facts_store(module, UINT32_MAX));
        uint32_t words[256];
        module_emit(module, words);
        facts_seal((struct binary){words, module->word_count});
        struct module *stored =
            parsed((struct spvmut_bytes){(uint8_t *)words, module->word_count * sizeof *words});
        assert_false(function_is_livesafe(stored->functions.at[0]));
        assert_int_equal(function_is_livesafe(stored->functions.at[1]), named);
    }
}

static void a_later_format_passes_through(void **state)
{
    struct spvmut_bytes module = from_assembly(format_1, 3);
    char *marker = memmem(module.data, module.size, FACTS_MARKER, strlen(FACTS_MARKER));
    marker[strlen("spvmut/")] = '9';
    struct spvmut_bytes mutant = mutant_of(mutator_with((struct spvmut_options){0}), module, 0);
    assert_non_null(memmem(mutant.data, mutant.size, marker, strlen(marker)));
}

static void settings_that_a_marker_cannot_hold_are_refused(void **state)
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){0});
    struct spvmut_bytes module = shader("", "OpReturn", "");
    struct spvmut_settings settings = {.opt = "--ccp inputs=3"};
    struct spvmut_bytes marked;
    assert_int_equal(spvmut_write_settings(mutator, module.data, module.size, &settings, &marked),
                     SPVMUT_BAD_SETTINGS);
    assert_reported("opt=");
}

static void steps_vary_the_passes_among_known_ones(void **state)
{
    struct spvmut *mutator =
        mutator_with((struct spvmut_options){.only = "change-passes", .steps = "1"});
    struct spvmut_bytes module = shader("", "OpReturn", "");
    size_t recipes = 0;
    size_t singles = 0;
    size_t lists = 0;
    size_t known = 0;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        module = mutant_of(mutator, module, seed);
        struct spvmut_settings settings = settings_of(module);
        known += optimizer_knows_flags(settings.opt);
        if (strchr(settings.opt, ','))
            lists++;
        else if (settings.opt[1] == 'O')
            recipes++;
        else
            singles++;
    }
    /* A few passes are newer than 2023.1. */
    assert_in_range(known, strstr(tools_version(), "2023.1") ? 900 : 1000, 1000);
    assert_true(recipes > 100 && singles > 100 && lists > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_1_opens_whole),
        cmocka_unit_test(the_input_words_of_format_1_stay),
        cmocka_unit_test(the_seal_ignores_only_the_generator_and_bound),
        cmocka_unit_test(a_broken_seal_drops_the_facts_and_keeps_the_settings),
        cmocka_unit_test(facts_travel_from_call_to_call),
        cmocka_unit_test(livesafe_travels_and_covers_only_the_parameters_it_names),
        cmocka_unit_test(a_later_format_passes_through),
        cmocka_unit_test(settings_that_a_marker_cannot_hold_are_refused),
        cmocka_unit_test(steps_vary_the_passes_among_known_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
