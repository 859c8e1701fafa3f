/* The budget and the scheduler. */
#include "tests/support.h"

#ifdef NDEBUG
enum {
    LONG_CHAIN = 100000
};
#else
enum {
    LONG_CHAIN = 4000
};
#endif

static void assert_within(struct spvmut_bytes bytes, const struct budget *budget)
{
    struct module *module = parsed(bytes);
    assert_in_range(bytes.size, 0, budget->bytes);
    assert_in_range(module->bound, 0, budget->ids);
    assert_in_range(module->block_count, 0, budget->blocks);
    assert_in_range(cost_of(module)->nesting, 0, budget->nesting);
    assert_in_range(cost_of(module)->call_depth, 0, budget->calls);
    assert_true(cost_of(module)->instructions <= budget->cost);
}

static bool last_call_grew(const struct spvmut *mutator)
{
    for (uint32_t i = 0; i < mutator->last.applied.count; i++)
        if (mutator->last.applied.at[i]->step->effect == EFFECT_GROWS)
            return true;
    return false;
}

static void run_long_chain(const char *seed_name)
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){.budget = "bytes=16384"});
    struct spvmut_bytes module = seed_named(seed_name);
    size_t late_growth = 0;
    for (uint64_t call = 0; call < LONG_CHAIN; call++) {
        mutator->check = call % 50 == 0;
        assert_int_equal(spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, call, &module),
                         SPVMUT_OK);
        assert_in_range(module.size, 0, mutator->budget.bytes);
        late_growth += call >= LONG_CHAIN - 1000 && last_call_grew(mutator);
        if (call % 1000 == 999) {
            assert_within(module, &mutator->budget);
            assert_valid(module, "vulkan1.0");
        }
    }
    assert_in_range(late_growth, 500, 1000);
    assert_true(count_of_op(module, SpvOpLabel) * 4 < parsed(module)->inst_count);
}

/* A chain stalls if some growth can never be undone, or if it crowds out all the rest. */
static void a_long_chain_stays_within_the_budget_and_keeps_growing(void **state)
{
    run_long_chain("defined-calls.comp.spv");
    run_long_chain("fragment-textured.frag.spv");
}

static void each_bound_holds_and_is_needed(void **state)
{
    static const char *const budgets[] = {"bytes=5000", "ids=300", "blocks=24",
                                          "nesting=2",  "calls=2", "cost=1500"};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        struct spvmut *mutator = mutator_with(
            (struct spvmut_options){.steps = "40", .budget = budgets[i], .skip = "inline-call"});
        struct spvmut_bytes module = seed_named("defined-calls.comp.spv");
        for (uint64_t call = 0; call < 15; call++) {
            module = mutant_of(mutator, module, call);
            assert_within(module, &mutator->budget);
        }
    }
    struct spvmut *unbound = mutator_with(
        (struct spvmut_options){.level = "equivalent", .steps = "600", .skip = "inline-call"});
    struct module *module = parsed(mutant_of(unbound, seed_named("defined-calls.comp.spv"), 0));
    assert_true(module->word_count * 4 > 5000 && module->bound > 300 && module->block_count > 24);
    assert_true(cost_of(module)->nesting > 2 && cost_of(module)->instructions > 1500);

    struct spvmut *outliner = mutator_with(
        (struct spvmut_options){.only = "outline-expression", .steps = "300", .budget = "calls=4"});
    assert_int_equal(
        cost_of(parsed(mutant_of(outliner, seed_named("defined-calls.comp.spv"), 0)))->call_depth,
        4);
}

static void cost_multiplies_trip_counts_and_calls(void **state)
{
    struct module *module = parsed(shader(
        "%9u = OpConstant %uint 9",
        "OpBranch %header\n%header = OpLabel\n%more = OpULessThan %bool %x %9u\n"
        "OpLoopMerge %end %body None\nOpBranchConditional %more %body %end\n"
        "%body = OpLabel\n%r = OpFunctionCall %void %f\nOpBranch %header\n%end = OpLabel\nOpReturn",
        "%f = OpFunction %void None %void_fn\n%f_entry = OpLabel\nOpBranch %loop\n"
        "%loop = OpLabel\nOpLoopMerge %f_end %loop None\nOpBranchConditional %false %loop %f_end\n"
        "%f_end = OpLabel\nOpReturn\nOpFunctionEnd"));
    const int callee = 2 + 16 * 3 + 2; /* a loop with no bound in sight counts as 16 trips */
    assert_int_equal((int)cost_of(module)->instructions, 4 + 10 * (4 + 3 + callee) + 2);
    assert_int_equal(cost_of(module)->call_depth, 1);
    assert_int_equal(cost_of(module)->nesting, 1);
}

static void a_module_over_budget_is_mutated_without_growing(void **state)
{
    static const char *const budgets[] = {"bytes=100", "ids=10", "blocks=2", "nesting=1",
                                          "cost=10"};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        struct spvmut *mutator =
            mutator_with((struct spvmut_options){.level = "equivalent", .budget = budgets[i]});
        struct spvmut_bytes module = seed_named("defined-sort.comp.spv");
        size_t stores = count_of_op(module, SpvOpStore) + count_of_op(module, SpvOpCopyMemory);
        for (uint64_t call = 0; call < 50; call++) {
            struct spvmut_bytes mutant = mutant_of(mutator, module, call);
            assert_in_range(mutant.size, 0, module.size);
            module = mutant;
        }
        assert_int_equal(count_of_op(module, SpvOpStore) + count_of_op(module, SpvOpCopyMemory),
                         stores);
    }
}

static void fuel_ends_a_call(void **state)
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){
        .level = "equivalent", .steps = "4000000000", .budget = "fuel=300"});
    mutant_of(mutator, seed_named("defined-sort.comp.spv"), 0);
    assert_in_range(mutator->last.applied.count, 10, 300);
}

static struct spvmut_bytes shrunk_to_the_end(struct spvmut *mutator, struct spvmut_bytes module)
{
    enum {
        MOST_MISSES = 3
    };
    for (uint64_t call = 0, misses = 0; misses < MOST_MISSES; call++) {
        struct spvmut_bytes smaller;
        enum spvmut_status status =
            spvmut_shrink(mutator, module.data, module.size, 100, call, &smaller);
        if (status == SPVMUT_NO_MUTANT) {
            misses++;
            continue;
        }
        assert_int_equal(status, SPVMUT_OK);
        assert_in_range(smaller.size, 0, module.size - 1);
        assert_valid(smaller, env_lowest_vulkan(words_of(module)));
        assert_stays_defined(module, smaller, (uint32_t)call);
        module = keep(smaller);
    }
    return module;
}

static void shrinking_undoes_most_growth(void **state)
{
    struct spvmut *mutator = mutator_with(
        (struct spvmut_options){.level = "equivalent", .steps = "300", .skip = "settings"});
    struct spvmut_bytes seed = seed_named("defined-switch.comp.spv");
    struct spvmut_bytes module = mutant_of(mutator, seed, 0);
    assert_true(module.size > seed.size * 5);
    assert_in_range(shrunk_to_the_end(mutator, module).size, 0, seed.size * 3 / 2);
}

static void shrinking_leaves_nearly_nothing_of_a_generated_module(void **state)
{
    enum {
        MODULES = 40
    };
    struct spvmut *mutator = mutator_with((struct spvmut_options){0});
    size_t before = 0;
    size_t after = 0;
    for (uint64_t seed = 0; seed < MODULES; seed++) {
        struct spvmut_bytes module;
        assert_int_equal(spvmut_generate(mutator, SIZE_MAX, seed, &module), SPVMUT_OK);
        before += module.size;
        struct spvmut_bytes end = shrunk_to_the_end(mutator, keep(module));
        after += end.size;
    }
    assert_true(before > MODULES * 2000);
    assert_in_range(after, 0, MODULES * 400);
}

static void wrong_options_are_refused_with_their_cause(void **state)
{
    static const struct {
        struct spvmut_options options;
        const char *cause;
    } wrong[] = {
        {{.budget = "size=3"}, "cannot have 'size=3'"},
        {{.budget = "bytes=12k"}, "bytes= takes a whole number"},
        {{.budget = "ids=99999999999999999999999"}, "up to 4194303"},
        {{.steps = "-1"}, "steps cannot be '-1'"},
        {{.level = "wild"}, "level 'wild'"},
        {{.only = "split-block,spilt-block"}, "'spilt-block'"},
        {{.only = "split-block", .skip = "control-flow"}, "no step"},
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_null(mutator_with(wrong[i].options));
        assert_reported(wrong[i].cause);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_chain_stays_within_the_budget_and_keeps_growing),
        cmocka_unit_test(each_bound_holds_and_is_needed),
        cmocka_unit_test(cost_multiplies_trip_counts_and_calls),
        cmocka_unit_test(a_module_over_budget_is_mutated_without_growing),
        cmocka_unit_test(fuel_ends_a_call),
        cmocka_unit_test(shrinking_undoes_most_growth),
        cmocka_unit_test(shrinking_leaves_nearly_nothing_of_a_generated_module),
        cmocka_unit_test(wrong_options_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
