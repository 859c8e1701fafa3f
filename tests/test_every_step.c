/* What each step gets by being in the list: it applies somewhere, the checker and the validator
 * accept the result, and the interpreter computes the same with it. */
#include "tests/support.h"

enum {
    MIXED_CHAIN = 12
};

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

struct trial_count {
    size_t applied, compared;
};

static void try_on(const struct listed_step *listed, struct spvmut *mutator,
                   const struct seed *seed, struct spvmut_bytes input, uint32_t random_seed,
                   struct trial_count *count)
{
    struct spvmut_bytes mutant;
    enum spvmut_status status =
        spvmut_mutate(mutator, input.data, input.size, SIZE_MAX, random_seed, &mutant);
    if (status == SPVMUT_NO_MUTANT)
        return;
    if (status != SPVMUT_OK)
        fail_msg("%s: %s", seed->name, last_report.text);
    count->applied += !same_bytes(mutant, input);
    assert_valid(mutant, seed->settings.env);
    if (listed->step->level == LEVEL_EQUIVALENT)
        count->compared += assert_refines(input, mutant, random_seed);
    else
        count->compared += assert_stays_defined(input, mutant, random_seed);
}

static void step_is_sound(void **state)
{
    const struct listed_step *listed = *state;
    struct spvmut *mutator =
        mutator_with((struct spvmut_options){.only = listed->name, .steps = "6"});
    size_t count;
    const struct seed *all = seeds(&count);
    struct trial_count tally = {0};
    for (uint32_t i = 0; i < count * 2; i++) {
        size_t index = (i / 2 + (size_t)(listed - step_list) * 7) % count;
        struct spvmut_bytes input = i % 2 ? all[index].bytes : warmed_up(index, &all[index]);
        struct spvmut_bytes donor = all[i * 7 % count].bytes;
        spvmut_set_donor(mutator, donor.data, donor.size);
        try_on(listed, mutator, &all[index], input, i, &tally);
    }
    /* A step may need the work of one that is rare. */
    for (uint32_t other = 0; !tally.compared && other < step_count; other++) {
        if (step_list[other].step->level == LEVEL_NEAR_VALID)
            continue;
        struct spvmut *first =
            mutator_with((struct spvmut_options){.only = step_list[other].name, .steps = "6"});
        struct spvmut_bytes input;
        for (uint32_t i = 0; i < count; i++)
            if (!spvmut_mutate(first, all[i].bytes.data, all[i].bytes.size, SIZE_MAX, i, &input))
                try_on(listed, mutator, &all[i], input, i, &tally);
    }
    assert_true(tally.applied > 0);
    assert_true(tally.compared > 0);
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
            assert_refines(all[i].bytes, module, call);
        }
    }
}

static void a_log_replays_to_the_same_bytes(void **state)
{
    struct spvmut *mutator =
        mutator_with((struct spvmut_options){.steps = "300", .budget = "bytes=9000"});
    struct spvmut *replayer = mutator_with((struct spvmut_options){0});
    mutator->check = replayer->check = false;
    size_t count;
    const struct seed *all = seeds(&count);
    for (size_t i = 0; i < count; i++) {
        struct spvmut_bytes input = all[i].bytes;
        struct spvmut_bytes mutant = mutant_of(mutator, input, i);
        struct spvmut_bytes again;
        assert_int_equal(
            spvmut_replay(replayer, input.data, input.size, spvmut_log(mutator), &again),
            SPVMUT_OK);
        assert_true(same_bytes(mutant, again));
    }
}

/* Otherwise the comparisons above could not fail. */
static void the_defined_seeds_are_defined_and_write_results(void **state)
{
    size_t count;
    const struct seed *all = seeds(&count);
    struct trial trial = {0};
    for (size_t i = 0; i < count; i++) {
        if (!all[i].settings.defined)
            continue;
        trial_start(&trial, words_of(all[i].bytes), (struct trial_options){.fuel = 1000000});
        bool writes = false;
        for (uint32_t set = 0; set < INPUT_SETS; set++) {
            if (!trial_run(&trial, (struct input_set){0, set}))
                fail_msg("%s: %s", all[i].name,
                         describe_ending(&trial.program, trial.outcome.ending).text);
            writes |= compare_with_buffers(&trial.outcome, trial.launch.buffers.at).kind;
        }
        assert_true(writes);
    }
    trial_release(&trial);
}

int main(void)
{
    static struct CMUnitTest tests[1024] = {
        cmocka_unit_test(mixed_chains_are_sound), cmocka_unit_test(a_log_replays_to_the_same_bytes),
        cmocka_unit_test(the_defined_seeds_are_defined_and_write_results)};
    size_t count = 3;
    for (uint32_t i = 0; i < step_count; i++)
        if (step_list[i].step->level != LEVEL_NEAR_VALID)
            tests[count++] = (struct CMUnitTest){step_list[i].name, step_is_sound, NULL, NULL,
                                                 (void *)&step_list[i]};
    return _cmocka_run_group_tests("every step", tests, count, NULL, NULL);
}
