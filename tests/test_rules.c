/* The near-valid level: each step is refused for its own rule, and a call breaks exactly one. */
#include "harnesses/oracles/validator.h"
#include "mutator/ir/marker.h"
#include "tests/rules.h"
#include "tests/support.h"

static struct rule_pool pool;

static void step_is_refused_for_its_rule(void **state)
{
    const char *step = *state;
    struct rule_tally tally = rule_measure(step, &pool, 16, false);
    if (!rule_passes(step, &tally))
        fail_msg("%zu refused for the rule, %zu accepted, %zu refused for another (%s)", tally.own,
                 tally.accepted, tally.other, tally.other_message.text);
}

/* Of the last call, in which only the last step may be one. */
static size_t count_of_breaks(const struct spvmut *mutator)
{
    size_t count = 0;
    for (uint32_t i = 0; i < mutator->last.applied.count; i++) {
        assert_int_equal(count, 0);
        count += mutator->last.applied.at[i]->step->effect == EFFECT_BREAKS;
    }
    return count;
}

static void a_call_ends_with_one_break_and_replays(void **state)
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){.level = "near-valid"});
    struct spvmut *replayer = mutator_with((struct spvmut_options){0});
    size_t count;
    const struct seed *all = seeds(&count);
    for (size_t i = 0; i < 4 * count; i++) {
        struct spvmut_bytes input = all[i % count].bytes;
        struct spvmut_bytes mutant = mutant_of(mutator, input, i);
        assert_int_equal(count_of_breaks(mutator), 1);
        assert_true(mutator->last.applied.count > 1);
        struct message rule;
        assert_true(validator_input_is_broken(words_of(mutant), &rule));
        assert_string_equal(rule.text,
                            spvmut_applied_step(mutator, mutator->last.applied.count - 1));
        assert_null(memmem(mutant.data, mutant.size, FACTS_MARKER, strlen(FACTS_MARKER)));

        /* An edited log cannot take a step after the break. */
        char *log =
            format("%sstep split-block 1\nstep break-late-variable 1\n", spvmut_log(mutator));
        struct spvmut_bytes again;
        assert_int_equal(spvmut_replay(replayer, input.data, input.size, log, &again), SPVMUT_OK);
        assert_true(same_bytes(mutant, again));
        free(log);
    }
}

static void every_broken_module_can_be_mutated_and_is_not_broken_again(void **state)
{
    struct spvmut *mutator =
        mutator_with((struct spvmut_options){.level = "near-valid", .steps = "20"});
    mutator->check = false;
    size_t mutated = 0;
    for (uint32_t i = 0; i < step_count; i++) {
        if (step_list[i].step->effect != EFFECT_BREAKS)
            continue;
        struct spvmut *breaker = mutator_with((struct spvmut_options){.only = step_list[i].name});
        for (size_t at = i % 16; at < pool.count; at += 16) {
            struct words input = pool.at[at].module;
            struct spvmut_bytes module;
            if (spvmut_mutate(breaker, input.at, input.count * 4, SIZE_MAX, at, &module) ||
                spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, at, &module))
                continue;
            struct message rule;
            assert_int_equal(count_of_breaks(mutator), 0);
            assert_true(validator_input_is_broken(words_of(module), &rule));
            assert_string_equal(rule.text, "");
            mutated++;
        }
    }
    assert_true(mutated > 300);
}

static void engines_get_valid_modules_too_and_shrinking_never_breaks(void **state)
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){.level = "near-valid"});
    size_t broken = 0;
    size_t shrunk = 0;
    for (size_t i = 0; i < 100; i++) {
        struct words input = pool.at[i % pool.count].module;
        struct spvmut_bytes mutant;
        if (!spvmut_fuzz(mutator, input.at, input.count * 4, SIZE_MAX, i, &mutant))
            broken += count_of_breaks(mutator);
        shrunk += !spvmut_shrink(mutator, input.at, input.count * 4, 4, i, &mutant);
        assert_int_equal(count_of_breaks(mutator), 0);
    }
    assert_in_range(broken, 10, 45);
    assert_true(shrunk > 10);
}

static void a_vulkan_rule_is_broken_only_for_vulkan(void **state)
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){.only = "break-vulkan"});
    struct spvmut_bytes unmarked = shader("", "OpReturn\n", "");
    struct spvmut_bytes mutant = mutant_of(mutator, unmarked, 1);
    struct test_case test = test_case_read(mutant.data, mutant.size);
    assert_string_equal(test.settings.env, "vulkan1.1");
    assert_false(test_case_validate(&test));
    test_case_free(&test);

    assert_int_equal(spvmut_write_settings(mutator, unmarked.data, unmarked.size,
                                           &(struct spvmut_settings){.env = "spv1.3"}, &mutant),
                     SPVMUT_OK);
    assert_int_equal(spvmut_mutate(mutator, mutant.data, mutant.size, SIZE_MAX, 1, &mutant),
                     SPVMUT_NO_MUTANT);
}

static void stray_bits_in_a_literal_are_no_fault_of_the_round_trip(void **state)
{
    struct words module = words_of(keep(fallback_module()));
    assert_true(judge_round_trip(module).is_conclusive);
    char *name = memmem(module.at, module.count * sizeof(uint32_t), "main", sizeof "main");
    name[sizeof "main"] = 'x';
    struct verdict verdict = judge_round_trip(module);
    assert_true(!verdict.kind && !verdict.is_conclusive);
}

int main(void)
{
    static struct CMUnitTest tests[1024] = {
        cmocka_unit_test(a_call_ends_with_one_break_and_replays),
        cmocka_unit_test(every_broken_module_can_be_mutated_and_is_not_broken_again),
        cmocka_unit_test(engines_get_valid_modules_too_and_shrinking_never_breaks),
        cmocka_unit_test(a_vulkan_rule_is_broken_only_for_vulkan),
        cmocka_unit_test(stray_bits_in_a_literal_are_no_fault_of_the_round_trip)};
    size_t count = 0;
    while (tests[count].name)
        count++;
    for (uint32_t i = 0; i < step_count; i++)
        if (step_list[i].step->effect == EFFECT_BREAKS)
            tests[count++] = (struct CMUnitTest){step_list[i].name, step_is_refused_for_its_rule,
                                                 NULL, NULL, (void *)step_list[i].name};
    size_t seed_count;
    const struct seed *all = seeds(&seed_count);
    for (size_t i = 0; i < seed_count; i++)
        rule_pool_add(&pool, all[i].bytes);
    return _cmocka_run_group_tests("rules", tests, count, NULL, NULL);
}
