/* Mutates modules in chains, and validates every mutant with the linked SPIRV-Tools.
 *
 * Usage: bench-validity MUTANTS CHAIN_LENGTH FIRST_SEED FILE...
 * The SPVMUT_ variables apply, CHECK=1 adds the checker, and COMPARE=1
 * compares each mutant with its original in the interpreter. The first failures are saved as
 * invalid-SEED.spv, with what they were made from as invalid-SEED-input.spv. */
#include "cli/command.h"
#include "harnesses/oracles/refinement.h"
#include "harnesses/test_case.h"
#include "mutator/ir/marker.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_SAVED = 12
};

static struct {
    uint64_t calls, failed, compared, changed, bytes, most_bytes;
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
    struct verdict verdict = judge_equivalence(original, mutant, (uint32_t)seed);
    totals.compared += verdict.is_conclusive;
    *why = verdict.detail;
    return !verdict.kind;
}

static void run_chain(struct spvmut *mutator, struct message *why, const struct test_case *start,
                      const struct test_case *donor, uint64_t length, uint64_t first_seed)
{
    struct test_case current =
        test_case_read((uint8_t *)start->module.at, start->module.count * sizeof(uint32_t));
    for (uint64_t call = 0; call < length; call++) {
        uint64_t seed = first_seed + totals.calls++;
        struct spvmut_bytes bytes = {0};
        spvmut_set_donor(mutator, donor->module.at, donor->module.count * sizeof(uint32_t));
        enum spvmut_status status =
            spvmut_mutate(mutator, current.module.at, current.module.count * sizeof(uint32_t),
                          SIZE_MAX, seed, &bytes);
        if (status == SPVMUT_NO_MUTANT)
            continue;
        struct test_case mutant = test_case_read(bytes.data, bytes.size);
        if (status != SPVMUT_OK || !validate_as_mutant(&mutant, start, why) ||
            (getenv("COMPARE") && !computes_the_same(start->module, mutant.module, seed, why))) {
            note_failure(mutator, seed, current.module, mutant.module, why->text);
            test_case_free(&mutant);
            break;
        }
        totals.changed += code_differs(current.module, mutant.module);
        totals.bytes += bytes.size;
        totals.most_bytes = bytes.size > totals.most_bytes ? bytes.size : totals.most_bytes;
        test_case_free(&current);
        current = mutant;
    }
    test_case_free(&current);
}

int main(int argc, char **argv)
{
    if (argc < 5)
        refuse("usage: bench-validity MUTANTS CHAIN_LENGTH FIRST_SEED FILE...");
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
    printf("%zu of %d originals are valid\n", count, argc - 4);

    struct message why;
    struct spvmut_options options = spvmut_options_from_environment();
    options.check = getenv("CHECK");
    struct spvmut *mutator = open_mutator(options, &why);
    for (size_t chain = 0; count && totals.calls < mutants; chain++)
        run_chain(mutator, &why, &originals[chain % count], &originals[chain * 7919 / 3 % count],
                  length, first_seed);

    double calls = (double)totals.calls;
    printf("%" PRIu64 " calls, %" PRIu64 " failed, %" PRIu64
           " compared, %.3f%% changed the code, %.0f bytes on average, %" PRIu64 " at most\n",
           totals.calls, totals.failed, totals.compared, 100 * (double)totals.changed / calls,
           (double)totals.bytes / calls, totals.most_bytes);
    spvmut_destroy(mutator);
    while (count)
        test_case_free(&originals[--count]);
    free(originals);
    return totals.failed || !totals.calls;
}
