/* What each step gets by being in the list: it applies somewhere, the checker and the validator
 * accept the result, and a driver computes the same with it. */
#include "harnesses/inputs.h"
#include "tests/support.h"

enum {
    RUNS_PER_STEP = 5,
    MIXED_CHAIN = 12
};

static struct driver *driver;

static int open_driver(void **state)
{
    struct message why;
    driver = driver_open("llvmpipe", &why);
    if (!driver)
        print_error("%s\n", why.text);
    return !driver;
}

static struct buffer_contents result_of(struct spvmut_bytes module, uint32_t input_seed)
{
    struct compute_interface interface;
    assert_true(reflect_compute(words_of(module), driver, &interface));
    struct buffer_contents contents = input_contents(&interface, input_seed);
    assert_true(driver_run(driver, words_of(module), &interface, &contents));
    return contents;
}

static void assert_same_result(const struct seed *seed, struct spvmut_bytes mutant,
                               uint32_t input_seed)
{
    struct buffer_contents expected = result_of(seed->bytes, input_seed);
    struct buffer_contents actual = result_of(mutant, input_seed);
    if (memcmp(&expected, &actual, sizeof actual) != 0)
        fail_msg("a mutant of %s computes something else", seed->name);
}

/* Many steps need what other steps make: synonyms, dead blocks, unused code. */
static struct spvmut_bytes warmed_up(size_t index, const struct seed *seed)
{
    static struct spvmut_bytes modules[256];
    assert_true(index < COUNT_OF(modules));
    if (!modules[index].data)
        modules[index] =
            mutant_of(mutator_with((struct spvmut_options){
                          .steps = "120", .skip = "compact-ids", .budget = "bytes=7000"}),
                      seed->bytes, index);
    return modules[index];
}

static void step_is_sound(void **state)
{
    const struct listed_step *listed = *state;
    struct spvmut *mutator =
        mutator_with((struct spvmut_options){.only = listed->name, .steps = "6"});
    size_t count;
    const struct seed *all = seeds(&count);
    size_t applied = 0;
    uint32_t runs = 0;
    for (size_t i = 0; i < count * 2; i++) {
        size_t index = (i / 2 + (size_t)(listed - step_list) * 7) % count;
        const struct seed *seed = &all[index];
        struct spvmut_bytes input = i % 2 ? seed->bytes : warmed_up(index, seed);
        struct spvmut_bytes mutant;
        enum spvmut_status status =
            spvmut_mutate(mutator, input.data, input.size, SIZE_MAX, i, &mutant);
        if (status == SPVMUT_NO_MUTANT)
            continue;
        if (status != SPVMUT_OK)
            fail_msg("%s: %s", seed->name, last_report.text);
        applied += !same_bytes(mutant, input);
        assert_valid(mutant, seed->settings.env);
        if (seed->settings.defined && listed->step->level == LEVEL_EQUIVALENT &&
            runs < RUNS_PER_STEP)
            assert_same_result(seed, mutant, runs++);
    }
    assert_true(applied > 0);
}

static void mixed_chains_are_sound(void **state)
{
    struct spvmut *mutator = mutator_with(
        (struct spvmut_options){.level = "equivalent", .steps = "25", .budget = "bytes=10000"});
    size_t count;
    const struct seed *all = seeds(&count);
    for (size_t i = 0; i < count; i++) {
        struct spvmut_bytes module = all[i].bytes;
        for (uint32_t call = 0; call < MIXED_CHAIN; call++) {
            module = mutant_of(mutator, module, i * MIXED_CHAIN + call);
            assert_valid(module, all[i].settings.env);
            if (all[i].settings.defined && call % 6 == 5)
                assert_same_result(&all[i], module, call);
        }
    }
}

/* Otherwise the comparisons above could not fail. */
static void defined_seeds_write_results(void **state)
{
    size_t count;
    const struct seed *all = seeds(&count);
    for (size_t i = 0; i < count; i++) {
        struct compute_interface interface;
        if (!all[i].settings.defined)
            continue;
        assert_true(reflect_compute(words_of(all[i].bytes), driver, &interface));
        bool writes = false;
        for (uint32_t input_seed = 0; input_seed < RUNS_PER_STEP && !writes; input_seed++) {
            struct buffer_contents before = input_contents(&interface, input_seed);
            struct buffer_contents after = result_of(all[i].bytes, input_seed);
            writes = memcmp(&before, &after, sizeof after) != 0;
        }
        assert_true(writes);
    }
}

int main(void)
{
    static struct CMUnitTest tests[1024] = {cmocka_unit_test(mixed_chains_are_sound),
                                            cmocka_unit_test(defined_seeds_write_results)};
    for (uint32_t i = 0; i < step_count; i++)
        tests[i + 2] = (struct CMUnitTest){step_list[i].name, step_is_sound, NULL, NULL,
                                           (void *)&step_list[i]};
    return _cmocka_run_group_tests("every step", tests, step_count + 2, open_driver, NULL);
}
