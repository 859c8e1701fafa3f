/* Mutates modules in chains, and validates every mutant with the linked SPIRV-Tools.
 *
 * Usage: bench-validity MUTANTS CHAIN_LENGTH FIRST_SEED [FILE...]
 * With no file, each chain starts by generating a module. The SPVMUT_ variables apply, and CHECK=1
 * adds the checker. With COMPARE=1 the interpreter runs each mutant: it must compute what its
 * original does, or at the level valid be defined where that is. RUN=1 counts the mutants that run
 * to a verdict, and grades what they write; VERBOSE=1 then names the misses. The first failures are
 * saved as invalid-SEED.spv, with what they were made from as invalid-SEED-input.spv. */
#include "cli/command.h"
#include "harnesses/oracles/refinement.h"
#include "harnesses/test_case.h"
#include "mutator/ir/marker.h"
#include "tests/bench/grades.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_SAVED = 12
};

static struct {
    uint64_t calls, failed, compared, changed, bytes, most_bytes, runnable, verdicts;
    size_t grades[GRADES];
} totals;

static size_t skip_markers(struct words module, size_t at)
{
    while (at < module.count && (module.at[at] & SpvOpCodeMask) == SpvOpSourceExtension &&
           !strncmp((const char *)&module.at[at + 1], "spvmut/", strlen("spvmut/")))
        at += module.at[at] >> SpvWordCountShift;
    return at;
}

/* Neither the header nor the markers count. */
static bool code_differs(struct words a, struct words b)
{
    size_t i = skip_markers(a, HEADER_WORDS);
    size_t j = skip_markers(b, HEADER_WORDS);
    while (i < a.count && j < b.count) {
        size_t length = a.at[i] >> SpvWordCountShift;
        if (a.at[i] != b.at[j] || memcmp(a.at + i, b.at + j, length * sizeof *a.at) != 0)
            return true;
        i = skip_markers(a, i + length);
        j = skip_markers(b, j + length);
    }
    return i < a.count || j < b.count;
}

static void save(uint64_t seed, const char *suffix, struct words module)
{
    char *path = format("invalid-%" PRIu64 "%s.spv", seed, suffix);
    write_file(path, module.at, module.count * sizeof *module.at);
    free(path);
}

static void note_failure(const struct spvmut *mutator, uint64_t seed, struct words input,
                         struct words mutant, const char *why)
{
    if (totals.failed++ >= MOST_SAVED)
        return;
    printf("seed %" PRIu64 ":", seed);
    for (size_t i = 0; spvmut_applied_step(mutator, i); i++)
        printf(" %s", spvmut_applied_step(mutator, i));
    printf("\n  %s\n", why);
    save(seed, "-input", input);
    save(seed, "", mutant);
}

static bool computes_the_same(struct words original, struct words mutant, uint64_t seed,
                              struct message *why)
{
    const char *level = getenv("SPVMUT_LEVEL");
    bool is_equivalent = level && !strcmp(level, "equivalent");
    struct verdict verdict =
        (is_equivalent ? judge_equivalence : judge_definedness)(original, mutant, (uint32_t)seed);
    totals.compared += verdict.is_conclusive;
    *why = verdict.detail;
    return !verdict.kind;
}

static bool runs_to_verdict(struct trial *trial, struct words module)
{
    trial_start(trial, module, (struct trial_options){.fuel = 1000000, .total_fuel = 2000000});
    return trial_find_defined(trial, first_set_for(module, 0));
}

static void grade(struct words module, uint64_t seed)
{
    static struct trial trial;
    bool has_verdict = runs_to_verdict(&trial, module);
    struct tally tally = has_verdict ? count_written(&trial) : (struct tally){0};
    totals.runnable++;
    totals.verdicts += has_verdict;
    for (enum grade grade = 0; grade < GRADES; grade++)
        totals.grades[grade] += tally.counts[grade];
    if (getenv("VERBOSE") && (!has_verdict || *tally.miss.text))
        printf("seed %" PRIu64 ": %s\n", seed,
               has_verdict ? tally.miss.text
                           : describe_ending(&trial.program, trial.outcome.ending).text);
}

static bool is_sound(struct test_case *mutant, const struct test_case *start, uint64_t seed,
                     struct message *why)
{
    return validate_as_mutant(mutant, start, why) &&
           (!getenv("COMPARE") || computes_the_same(start->module, mutant->module, seed, why));
}

static void run_chain(struct spvmut *mutator, struct message *why, const struct test_case *start,
                      const struct test_case *donor, uint64_t length, uint64_t first_seed,
                      bool generates)
{
    static struct trial trial;
    bool is_graded = getenv("RUN") && runs_to_verdict(&trial, start->module);
    struct test_case current =
        test_case_read((uint8_t *)start->module.at, start->module.count * sizeof(uint32_t));
    for (uint64_t call = 0; call < length; call++) {
        uint64_t seed = first_seed + totals.calls++;
        struct spvmut_bytes bytes = {0};
        spvmut_set_donor(mutator, donor->module.at, donor->module.count * sizeof(uint32_t));
        enum spvmut_status status =
            generates && !call
                ? spvmut_generate(mutator, SIZE_MAX, seed, &bytes)
                : spvmut_mutate(mutator, current.module.at, current.module.count * sizeof(uint32_t),
                                SIZE_MAX, seed, &bytes);
        if (status == SPVMUT_NO_MUTANT)
            continue;
        struct test_case mutant = test_case_read(bytes.data, bytes.size);
        if (status != SPVMUT_OK || !is_sound(&mutant, start, seed, why)) {
            note_failure(mutator, seed, current.module, mutant.module, why->text);
            test_case_free(&mutant);
            break;
        }
        if (is_graded)
            grade(mutant.module, seed);
        totals.changed += code_differs(current.module, mutant.module);
        totals.bytes += bytes.size;
        totals.most_bytes = bytes.size > totals.most_bytes ? bytes.size : totals.most_bytes;
        test_case_free(&current);
        current = mutant;
    }
    test_case_free(&current);
}

/* It stands for the original of a generated module. */
static struct test_case empty_module(void)
{
    struct message why;
    struct spvmut *mutator =
        open_mutator((struct spvmut_options){.steps = "0", .profile = "vulkan1.0"}, &why);
    struct spvmut_bytes bytes;
    spvmut_generate(mutator, SIZE_MAX, 0, &bytes);
    struct test_case empty = test_case_read(bytes.data, bytes.size);
    test_case_validate(&empty);
    spvmut_destroy(mutator);
    return empty;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        refuse("usage: bench-validity MUTANTS CHAIN_LENGTH FIRST_SEED [FILE...]");
    uint64_t mutants = parse_number("MUTANTS", argv[1], 1, UINT64_MAX);
    uint64_t length = parse_number("CHAIN_LENGTH", argv[2], 1, UINT64_MAX);
    uint64_t first_seed = parse_number("FIRST_SEED", argv[3], 0, UINT64_MAX);

    struct test_case *originals = must(calloc((size_t)argc, sizeof *originals));
    size_t count = 0;
    for (int i = 4; i < argc; i++) {
        size_t size;
        char *data = read_file(argv[i], SPVMUT_MAX_MODULE_BYTES, &size);
        if (!data)
            refuse("%s: cannot read it", argv[i]);
        originals[count] = test_case_read((uint8_t *)data, size);
        if (test_case_validate(&originals[count]))
            count++;
        else
            test_case_free(&originals[count]);
        free(data);
    }
    if (argc == 4)
        originals[count++] = empty_module();
    else
        printf("%zu of %d originals are valid\n", count, argc - 4);

    struct message why;
    struct spvmut_options options = spvmut_options_from_environment();
    options.check = getenv("CHECK");
    struct spvmut *mutator = open_mutator(options, &why);
    for (size_t chain = 0; count && totals.calls < mutants; chain++)
        run_chain(mutator, &why, &originals[chain % count], &originals[chain * 7919 / 3 % count],
                  length, first_seed, argc == 4);

    double calls = (double)totals.calls;
    printf("%" PRIu64 " calls, %" PRIu64 " failed, %" PRIu64
           " compared, %.3f%% changed the code, %.0f bytes on average, %" PRIu64 " at most\n",
           totals.calls, totals.failed, totals.compared, 100 * (double)totals.changed / calls,
           (double)totals.bytes / calls, totals.most_bytes);
    if (totals.runnable) {
        printf("Of %" PRIu64 " whose original runs to a verdict, %.2f%% do. ", totals.runnable,
               100 * (double)totals.verdicts / (double)totals.runnable);
        print_grades(totals.grades);
    }
    spvmut_destroy(mutator);
    while (count)
        test_case_free(&originals[--count]);
    free(originals);
    return totals.failed || !totals.calls;
}
