/* Parsing and emitting. */
#include "tests/support.h"

enum {
    UNKNOWN_OPCODE = 0xfff0
};

static struct spvmut_bytes untouched(struct spvmut_bytes module)
{
    return mutant_of(mutator_with((struct spvmut_options){.steps = "0"}), module, 0);
}

static void assert_refused(struct spvmut_bytes module, const char *cause)
{
    static struct spvmut *mutator;
    struct spvmut_bytes mutant;
    mutator = mutator ? mutator : mutator_with((struct spvmut_options){0});
    assert_int_equal(spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, 0, &mutant),
                     SPVMUT_BAD_MODULE);
    assert_reported(cause);
}

static uint32_t *find_op(struct spvmut_bytes module, uint32_t op)
{
    struct words words = words_of(module);
    size_t at = HEADER_WORDS;
    while (at < words.count && (words.at[at] & SpvOpCodeMask) != op)
        at += words.at[at] >> SpvWordCountShift;
    assert_true(at < words.count);
    return words.at + at;
}

static void seeds_are_valid_and_cover_every_version(void **state)
{
    size_t count;
    const struct seed *all = seeds(&count);
    uint32_t versions = 0;
    for (size_t i = 0; i < count; i++) {
        assert_valid(all[i].bytes, all[i].settings.env);
        versions |= 1U << (words_of(all[i].bytes).at[1] >> 8 & 0xff);
    }
    assert_true(count >= 40);
    assert_int_equal(versions, 0x7f);
    assert_valid(keep(fallback_module()), "vulkan1.0");
}

static void untouched_modules_come_back_word_for_word(void **state)
{
    size_t count;
    const struct seed *all = seeds(&count);
    for (size_t i = 0; i < count; i++) {
        assert_true(same_bytes(untouched(all[i].bytes), all[i].bytes));
        assert_true(same_bytes(untouched(big_endian(all[i].bytes)), big_endian(all[i].bytes)));
    }
}

static void byte_order_and_alignment_do_not_change_the_mutant(void **state)
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){.steps = "30"});
    struct spvmut_bytes module = mutant_of(mutator, seed_named("defined-calls.comp.spv"), 1);
    struct spvmut_bytes expected = mutant_of(mutator, module, 2);
    assert_true(same_bytes(mutant_of(mutator, big_endian(module), 2), expected));
    uint8_t *odd = must(malloc(module.size + 1));
    memcpy(odd + 1, module.data, module.size);
    assert_true(
        same_bytes(mutant_of(mutator, (struct spvmut_bytes){odd + 1, module.size}, 2), expected));
    free(odd);
    assert_false(same_bytes(mutant_of(mutator, module, 3), expected));
}

/* OpBitReverse stands in for a future instruction: it is disguised, mutated around, and restored.
 */
static void unknown_instructions_and_what_they_use_survive(void **state)
{
    struct spvmut_bytes module = shader("",
                                        "%hidden_use = OpIAdd %uint %x %2u\n"
                                        "%hidden_definition = OpBitReverse %uint %hidden_use\n"
                                        "%sum = OpIAdd %uint %hidden_definition %x\n"
                                        "%test = OpULessThan %bool %sum %1u\n"
                                        "OpSelectionMerge %end None\n"
                                        "OpBranchConditional %test %then %end\n"
                                        "%then = OpLabel\nOpBranch %end\n"
                                        "%end = OpLabel\nOpReturn",
                                        "");
    uint32_t *unknown = find_op(module, SpvOpBitReverse);
    const uint32_t known = unknown[0];
    unknown[0] = 4 << SpvWordCountShift | UNKNOWN_OPCODE;
    assert_true(same_bytes(untouched(module), module));

    struct spvmut *mutator =
        mutator_with((struct spvmut_options){.steps = "20", .budget = "bytes=2000"});
    for (uint64_t seed = 0; seed < 100; seed++) {
        module = mutant_of(mutator, module, seed);
        struct spvmut_bytes restored = keep(module);
        uint32_t *words = find_op(restored, UNKNOWN_OPCODE);
        assert_memory_equal(words, unknown, 4 * sizeof *words);
        words[0] = known;
        assert_valid(restored, "vulkan1.1");
    }
}

static void a_function_with_an_unknown_branch_stays_as_it_is(void **state)
{
    const char *const bodies[] = {
        "OpNop\n%next = OpLabel\nOpReturn",
        "OpSelectionMerge %next None\nOpNop\n%next = OpLabel\nOpReturn",
        "OpSelectionMerge %next None\nOpNop\nOpBranch %next\n%next = OpLabel\nOpReturn",
    };
    struct spvmut *mutator = mutator_with((struct spvmut_options){.steps = "200"});
    mutator->check = false;
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        struct spvmut_bytes module = shader("", bodies[i], "");
        *find_op(module, SpvOpNop) |= UNKNOWN_OPCODE;
        const uint8_t *function = (uint8_t *)find_op(module, SpvOpFunction);
        assert_memory_equal(find_op(mutant_of(mutator, module, 0), SpvOpFunction), function,
                            (size_t)(module.data + module.size - function));
    }
}

static void operands_of_a_later_grammar_are_left_alone(void **state)
{
    struct spvmut_bytes module =
        shader("", "%y = OpSelect %uint %x %1u %2u\n%z = OpSNegate %uint %y\nOpReturn", "");
    uint32_t *longer = find_op(module, SpvOpSelect);
    longer[0] = 6 << SpvWordCountShift | SpvOpBitwiseAnd;
    struct spvmut *mutator = mutator_with((struct spvmut_options){
        .only = "swap-operands,bit-instruction-synonym,shrink", .steps = "1000"});
    struct spvmut_bytes mutant = mutant_of(mutator, module, 0);
    assert_non_null(memmem(mutant.data, mutant.size, longer, 6 * sizeof *longer));
    assert_int_equal(count_of_op(mutant, SpvOpConstant), 2);
}

static void a_huge_bound_costs_nothing_and_is_compacted(void **state)
{
    struct spvmut_bytes module = shader("", "%4000000000 = OpIAdd %uint %x %x\nOpReturn", "");
    assert_true(same_bytes(untouched(module), module));
    struct spvmut_bytes compact =
        mutant_of(mutator_with((struct spvmut_options){.only = "compact-ids"}), module, 0);
    assert_in_range(words_of(compact).at[3], 1, 20);
    assert_valid(compact, "vulkan1.1");
}

static void every_cut_is_refused_as_cut(void **state)
{
    struct spvmut_bytes module = seed_named("defined-calls.comp.spv");
    assert_refused((struct spvmut_bytes){module.data, 0}, "empty");
    for (size_t size = sizeof(uint32_t); size < module.size; size++)
        assert_refused((struct spvmut_bytes){module.data, size}, "cut short");
}

static void malformed_modules_are_refused_with_their_cause(void **state)
{
    assert_refused((struct spvmut_bytes){(const uint8_t *)"#version 450\nvoid main() {}\n", 28},
                   "magic");
    assert_refused(shader("", "%y = OpIAdd %uint %x %nowhere\nOpReturn", ""), "never defined");
    assert_refused(shader("", "%y = OpIAdd %uint %x %x", ""), "no terminator");
    assert_refused(shader("", "OpBranch %x", ""), "OpBranch cannot have id");
    assert_refused(shader("", "OpBranch %entry", ""), "entry block");
    assert_refused(shader("", "%p = OpPhi %uint %x %entry\nOpReturn", ""), "not at the start");
    assert_refused(shader("OpCapability Int64", "OpReturn", ""), "layout");
    assert_refused(shader("%y = OpIAdd %uint %1u %1u", "OpReturn", ""), "outside a function");
    assert_refused(
        shader("", "OpBranch %other",
               "%f = OpFunction %void None %void_fn\n%other = OpLabel\nOpReturn\nOpFunctionEnd"),
        "OpBranch cannot have id");

    struct spvmut_bytes module = shader("", "OpReturn", "");
    find_op(module, SpvOpIEqual)[2] = find_op(module, SpvOpLoad)[2];
    assert_refused(module, "defined twice");
    words_of(module).at[3] = 3;
    assert_refused(module, "the bound is 3");
    words_of(module).at[HEADER_WORDS] = 0;
    assert_refused(module, "length of zero");
    words_of(module).at[1] = SPIRV_VERSION(1, 7);
    assert_refused(module, "1.0 to 1.6");
    assert_refused((struct spvmut_bytes){module.data, SPVMUT_MAX_MODULE_BYTES + 4}, "32 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeds_are_valid_and_cover_every_version),
        cmocka_unit_test(untouched_modules_come_back_word_for_word),
        cmocka_unit_test(byte_order_and_alignment_do_not_change_the_mutant),
        cmocka_unit_test(unknown_instructions_and_what_they_use_survive),
        cmocka_unit_test(a_function_with_an_unknown_branch_stays_as_it_is),
        cmocka_unit_test(operands_of_a_later_grammar_are_left_alone),
        cmocka_unit_test(a_huge_bound_costs_nothing_and_is_compacted),
        cmocka_unit_test(every_cut_is_refused_as_cut),
        cmocka_unit_test(malformed_modules_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
