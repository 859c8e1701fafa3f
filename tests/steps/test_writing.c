/* New code: the writer, generated modules, and crossover. */
#include "harnesses/oracles/refinement.h"
#include "tests/steps/cases.h"

enum {
    MODULES = 300
};

static struct spvmut_bytes generated(struct spvmut *mutator, uint64_t seed)
{
    struct spvmut_bytes module;
    if (spvmut_generate(mutator, SIZE_MAX, seed, &module))
        fail_msg("%s", last_report.text);
    return module;
}

static void generated_modules_are_valid_defined_and_write_results(void **state)
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){0});
    struct trial trial = {0};
    uint32_t writing = 0;
    for (uint32_t seed = 0; seed < MODULES; seed++) {
        struct spvmut_bytes module = generated(mutator, seed);
        assert_valid(module, env_lowest_vulkan(words_of(module)));
        trial_start(&trial, words_of(module), (struct trial_options){.fuel = 10000000});
        if (!trial_run(&trial, (struct input_set){seed, seed % INPUT_SETS}))
            fail_msg("seed %u: %s", seed,
                     describe_ending(&trial.program, trial.outcome.ending).text);
        writing += compare_with_buffers(&trial.outcome, trial.launch.buffers.at).kind != 0;
    }
    assert_in_range(writing, MODULES * 9 / 10, MODULES);
    trial_release(&trial);
}

static void every_row_of_the_table_is_written(void **state)
{
    struct spvmut *mutator = mutator_for("add-computation", "24");
    mutator->check = false;
    bool is_seen[OPERATION_COUNT] = {0};
    for (uint32_t seed = 0; seed < 4 * MODULES; seed++) {
        const struct module *module = parsed(generated(mutator, seed));
        foreach_inst_in_module (inst, module)
            is_seen[operation_of(inst) - operation_table] = true;
    }
    for (uint32_t row = 0; row < OPERATION_COUNT; row++)
        if (operation_table[row].rule.weight && !is_seen[row])
            fail_msg("row %u is never written", row);
}

/* A folder merges (x / a) / b only if it sees both constants. */
static void constant_operands_get_no_guard(void **state)
{
    struct spvmut *mutator = mutator_for("add-computation", "12");
    uint32_t chains = 0;
    uint32_t guarded_constants = 0;
    for (uint32_t seed = 0; seed < MODULES; seed++) {
        const struct module *module = parsed(generated(mutator, seed));
        foreach_inst_in_module (inst, module) {
            if (inst->op != SpvOpUDiv && inst->op != SpvOpSDiv)
                continue;
            chains += !operand(inst, 1)->block && operand(inst, 0)->op == inst->op &&
                      !operand(operand(inst, 0), 1)->block;
            guarded_constants += operand(inst, 1)->op == SpvOpBitwiseOr &&
                                 constant_is_literal(operand(operand(inst, 1), 0));
        }
    }
    assert_true(chains > 0);
    assert_int_equal(guarded_constants, 0);
}

static void a_mutant_that_divides_by_zero_is_caught(void **state)
{
    struct spvmut_bytes safe = shader("", "%q = OpUDiv %uint %x %2u\nOpReturn", "");
    struct spvmut_bytes unsafe = shader("", "%q = OpUDiv %uint %x %0u\nOpReturn", "");
    assert_true(assert_stays_defined(safe, safe, 0));
    assert_string_equal(judge_definedness(words_of(safe), words_of(unsafe), 0).kind, "undefined");
}

static void only_a_signed_division_overflows(void **state)
{
    const char *declarations = "%ones = OpConstant %uint 0xffffffff\n%any = OpUndef %uint";
    struct spvmut_bytes empty = shader("", "OpReturn", "");
    assert_true(assert_stays_defined(
        empty, shader(declarations, "%q = OpUMod %uint %any %ones\nOpReturn", ""), 0));
    struct spvmut_bytes signed_one =
        shader(declarations, "%q = OpSDiv %uint %any %ones\nOpReturn", "");
    assert_non_null(judge_definedness(words_of(empty), words_of(signed_one), 0).kind);
}

static void new_code_withdraws_the_promise_of_being_defined(void **state)
{
    struct spvmut *mutator = one_step("add-computation");
    struct spvmut_bytes seed = seed_named("defined-bits.comp.spv");
    struct spvmut_bytes mutant = mutant_of(mutator, seed, 1);
    struct spvmut_settings settings;
    spvmut_read_settings(mutator, seed.data, seed.size, &settings);
    assert_true(settings.defined);
    spvmut_read_settings(mutator, mutant.data, mutant.size, &settings);
    assert_false(settings.defined);
}

static void a_binding_that_the_user_has_taken_is_left_alone(void **state)
{
#define BUFFER_AT(binding)                                                                         \
    COMPUTE("1")                                                                                   \
    "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n"                                \
    "OpDecorate %v DescriptorSet 3\nOpDecorate %v Binding " binding
    const char *headers[] = {BUFFER_AT("252"), BUFFER_AT("253"), BUFFER_AT("254")};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        struct spvmut_bytes module = module_from((struct module_text){
            .minor_version = 3,
            .header = headers[i],
            .declarations = "%block = OpTypeStruct %uint\n%p = OpTypePointer Uniform %block\n"
                            "%v = OpVariable %p Uniform",
            .body = ""});
        struct spvmut_bytes mutant;
        assert_int_equal(spvmut_mutate(one_step("add-computation"), module.data, module.size,
                                       SIZE_MAX, 0, &mutant),
                         i ? SPVMUT_NO_MUTANT : SPVMUT_OK);
    }
}

static void a_type_whose_capability_is_only_implied_is_computed_with(void **state)
{
    struct spvmut_bytes module = module_from(
        (struct module_text){.minor_version = 3,
                             .capabilities = "OpCapability Int64Atomics\n",
                             .header = COMPUTE("1"),
                             .declarations = "%long = OpTypeInt 64 0\n%one = OpConstant %long 1",
                             .body = "%a = OpIAdd %long %one %one\n%b = OpIAdd %long %a %a\n"});
    struct spvmut *mutator = mutator_for("add-computation", "4");
    for (uint32_t seed = 0; seed < 4 * SEEDS; seed++)
        assert_valid(mutant_of(mutator, module, seed), "vulkan1.1");
}

/* From 1.4 each private variable is listed, so a step may lengthen the list past what it takes. */
static void writing_goes_on_until_the_interface_is_full(void **state)
{
    struct spvmut_bytes module = module_from((struct module_text){
        .minor_version = 4, .header = COMPUTE("2"), .declarations = "", .body = ""});
    struct spvmut *mutator = mutator_with((struct spvmut_options){
        .only = "add-variables", .steps = "400", .budget = "bytes=1000000,ids=100000"});
    mutator->check = false;
    for (uint32_t seed = 0; seed < 4; seed++) {
        struct spvmut_bytes mutant = mutant_of(mutator, module, seed);
        assert_true(first_with_op(parsed(mutant), SpvOpEntryPoint)->word_count > 128);
    }
}

static void a_skipped_statement_is_not_nested_either(void **state)
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){
        .only = "add-variables,add-computation,add-atomics", .skip = "add-atomics", .steps = "12"});
    struct spvmut *replayer = mutator_with((struct spvmut_options){0});
    struct spvmut_bytes input = shader("", "OpReturn", "");
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes mutant = mutant_of(mutator, input, seed);
        assert_int_equal(count_of_op(mutant, SpvOpAtomicExchange), 0);
        struct spvmut_bytes again;
        assert_int_equal(
            spvmut_replay(replayer, input.data, input.size, spvmut_log(mutator), &again),
            SPVMUT_OK);
        assert_true(same_bytes(mutant, again));
    }
}

static void crossover_brings_the_donors_code(void **state)
{
    static const struct {
        const char *step;
        SpvOp op;
    } cases[] = {{"splice-computation", SpvOpBitReverse},
                 {"splice-function", SpvOpBitReverse},
                 {"splice-loop", SpvOpLoopMerge}};
    struct spvmut_bytes input = shader("", "OpReturn", "");
    struct spvmut_bytes donor =
        shader("",
               LOOP_OF("%r = OpBitReverse %uint %x\n%q = OpUDiv %uint %r %x\nOpBranch %latch",
                       "OpBranchConditional %c %header %end") "OpReturn",
               "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct spvmut *mutator = one_step(cases[i].step);
        size_t brought = 0;
        for (uint32_t seed = 0; seed < SEEDS; seed++) {
            struct spvmut_bytes mutant;
            spvmut_set_donor(mutator, donor.data, donor.size);
            if (spvmut_mutate(mutator, input.data, input.size, SIZE_MAX, seed, &mutant))
                continue;
            assert_valid(mutant, "vulkan1.1");
            assert_true(assert_stays_defined(input, mutant, seed));
            brought += count_of_op(mutant, cases[i].op);
        }
        assert_true(brought > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_modules_are_valid_defined_and_write_results),
        cmocka_unit_test(every_row_of_the_table_is_written),
        cmocka_unit_test(constant_operands_get_no_guard),
        cmocka_unit_test(a_mutant_that_divides_by_zero_is_caught),
        cmocka_unit_test(only_a_signed_division_overflows),
        cmocka_unit_test(new_code_withdraws_the_promise_of_being_defined),
        cmocka_unit_test(a_binding_that_the_user_has_taken_is_left_alone),
        cmocka_unit_test(a_type_whose_capability_is_only_implied_is_computed_with),
        cmocka_unit_test(writing_goes_on_until_the_interface_is_full),
        cmocka_unit_test(a_skipped_statement_is_not_nested_either),
        cmocka_unit_test(crossover_brings_the_donors_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
