/* Applies each step alone, over modules that are fresh or already mutated, and checks each result
 * with the linked validator and the interpreter.
 *
 * Usage: bench-steps STEP,... TIMES FILE...
 * A name may be a family, or "all". It prints, for each step: how many attempts apply it; the time
 * that an attempt adds to a call, first use of the analyses included; and how many results were
 * invalid, differed (or for a `valid` step became undefined), and were compared. VALIDATE_ONLY=1
 * leaves out the checker and interpreter. The first failures are saved as failed-STEP-N.spv and
 * failed-STEP-N-input.spv. */
#include "cli/command.h"
#include "cli/process.h"
#include "harnesses/oracles/refinement.h"
#include "harnesses/test_case.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    AGES = 4,
    MOST_SAVED = 3,
    CALLS_PER_APPLICATION = 200, /* at most, before a rare step is given up */
};

struct tally {
    const char *step;
    bool is_equivalent;
    size_t calls, applied, invalid, differing, compared;
    double seconds;
};

static struct test_case *pool;
static size_t pool_count;
static struct message report;

static size_t size_of(const struct test_case *test)
{
    return test->module.count * sizeof(uint32_t);
}

/* Each valid module, and its mutants after more and more steps. */
static void add_to_pool(const char *path)
{
    struct spvmut *mutator =
        open_mutator((struct spvmut_options){.steps = "12", .budget = "bytes=24000"}, &report);
    struct spvmut_bytes bytes;
    char *data = read_file(path, SPVMUT_MAX_MODULE_BYTES, &bytes.size);
    if (!data)
        refuse("%s: cannot read it", path);
    bytes.data = (uint8_t *)data;
    for (uint32_t age = 0; age < AGES; age++) {
        struct test_case test = test_case_read(bytes.data, bytes.size);
        if (!test_case_validate(&test)) {
            test_case_free(&test);
            break;
        }
        pool[pool_count++] = test;
        if (spvmut_mutate(mutator, bytes.data, bytes.size, SIZE_MAX, pool_count, &bytes))
            break;
    }
    spvmut_destroy(mutator);
    free(data);
}

static void note_failure(const struct tally *tally, const struct test_case *input,
                         struct spvmut_bytes mutant, const char *why)
{
    size_t number = tally->invalid + tally->differing;
    if (number > MOST_SAVED)
        return;
    char *path = format("failed-%s-%zu.spv", tally->step, number);
    char *input_path = format("failed-%s-%zu-input.spv", tally->step, number);
    printf("%s (%s, seed %zu): %s\n", path, input->settings.env, tally->calls, why);
    write_output(path, mutant);
    write_output(input_path, (struct spvmut_bytes){(uint8_t *)input->module.at, size_of(input)});
    free(path);
    free(input_path);
}

static void judge(struct tally *tally, const struct test_case *input, struct spvmut_bytes bytes)
{
    struct test_case mutant = test_case_read(bytes.data, bytes.size);
    struct verdict verdict = {0};
    if (!validate_as_mutant(&mutant, input, &verdict.detail))
        tally->invalid++;
    else if (!getenv("VALIDATE_ONLY") &&
             (verdict = (tally->is_equivalent ? judge_equivalence : judge_definedness)(
                  input->module, mutant.module, (uint32_t)tally->calls))
                 .kind)
        tally->differing++;
    else
        *verdict.detail.text = '\0';
    tally->compared += verdict.is_conclusive;
    if (*verdict.detail.text)
        note_failure(tally, input, bytes, verdict.detail.text);
    test_case_free(&mutant);
}

static double timed_call(struct spvmut *mutator, size_t call, struct spvmut_bytes *mutant)
{
    const struct test_case *input = &pool[call % pool_count];
    const struct test_case *donor = &pool[call * 7919 / 3 % pool_count];
    spvmut_set_donor(mutator, donor->module.at, size_of(donor));
    double start = now();
    if (spvmut_mutate(mutator, input->module.at, size_of(input), SIZE_MAX, call, mutant))
        mutant->data = NULL;
    return now() - start;
}

static bool measure(const char *step, bool is_equivalent, size_t times)
{
    struct spvmut_options options = {.only = step, .steps = "1", .budget = "fuel=1"};
    struct spvmut *mutator = open_mutator(options, &report);
    struct spvmut *idle = open_mutator((struct spvmut_options){.steps = "0"}, &report);
    options.check = true;
    struct spvmut *checked = open_mutator(options, &report);
    struct tally tally = {step, is_equivalent};
    for (; tally.applied < times && tally.calls < times * CALLS_PER_APPLICATION; tally.calls++) {
        struct spvmut_bytes mutant;
        timed_call(idle, tally.calls, &mutant); /* to warm the cache for both */
        double base = timed_call(idle, tally.calls, &mutant);
        double seconds = timed_call(mutator, tally.calls, &mutant);
        tally.seconds += seconds - base;
        if (!mutant.data)
            continue;
        tally.applied++;
        struct spvmut_bytes again = mutant;
        if (!getenv("VALIDATE_ONLY"))
            timed_call(checked, tally.calls, &again);
        if (again.data) {
            judge(&tally, &pool[tally.calls % pool_count], mutant);
        } else {
            tally.invalid++;
            note_failure(&tally, &pool[tally.calls % pool_count], mutant, report.text);
        }
    }
    printf("%-30s applies in %5.1f%% of attempts, %6.2f us; of %zu: %zu invalid, %zu differ, %zu "
           "compared\n",
           step, 100.0 * (double)tally.applied / (double)tally.calls,
           1e6 * tally.seconds / (double)tally.calls, tally.applied, tally.invalid, tally.differing,
           tally.compared);
    fflush(stdout);
    spvmut_destroy(mutator);
    spvmut_destroy(idle);
    spvmut_destroy(checked);
    return tally.applied && !tally.invalid && !tally.differing;
}

static bool is_listed(const char *list, const char *name)
{
    char *padded_list = format(",%s,", list);
    char *padded_name = format(",%s,", name);
    bool is_there = strstr(padded_list, padded_name);
    free(padded_list);
    free(padded_name);
    return is_there;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        refuse("usage: bench-steps STEP,... TIMES FILE...");
    size_t times = parse_number("TIMES", argv[2], 1, UINT32_MAX);
    pool = must(calloc((size_t)argc * AGES, sizeof *pool));
    for (int i = 3; i < argc; i++)
        add_to_pool(argv[i]);
    /* This refuses a name that is no step. */
    spvmut_destroy(open_mutator(
        (struct spvmut_options){.only = strcmp(argv[1], "all") ? argv[1] : NULL}, &report));
    bool all_pass = pool_count;
    struct spvmut_step_info step;
    for (size_t i = 0; pool_count && spvmut_describe_step(i, &step); i++)
        if (strcmp(step.level, "near-valid") != 0 &&
            (is_listed(argv[1], step.name) || is_listed(argv[1], step.family) ||
             is_listed(argv[1], "all")))
            all_pass &= measure(step.name, !strcmp(step.level, "equivalent"), times);
    return !all_pass;
}
