/* Runs mutants on a driver, and compares each with the interpreter.
 * Usage: bench-agreement DRIVER MUTANTS MODULE...
 * It counts only mutants that were compared, and saves each that differs as differs-N.spv. */
#include "cli/subject.h"
#include "harnesses/oracles/driver.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    CHAIN = 10
};

static size_t compared, differing;

/* Returns whether it was compared. */
static bool compare(struct driver *driver, struct spvmut_bytes bytes, const char *name)
{
    static struct trial trial;
    struct test_case test = test_case_read(bytes.data, bytes.size);
    struct verdict verdict = {0};
    trial_start(&trial, test.module,
                (struct trial_options){.subgroup_size = driver_subgroup_size(driver),
                                       .fuel = DRIVER_FUEL,
                                       .total_fuel = 2 * (uint64_t)DRIVER_FUEL});
    if (test_case_validate(&test) &&
        trial_find_defined(&trial, first_set_for(test.module, test.settings.inputs)))
        verdict = judge_driver(driver, &trial, test.settings.env);
    compared += verdict.is_conclusive;
    if (verdict.kind) {
        char *path = format("differs-%zu.spv", differing++);
        printf("%s, from %s: %s\n", path, name, verdict.detail.text);
        fflush(stdout);
        write_output(path, bytes);
        free(path);
    }
    test_case_free(&test);
    return verdict.is_conclusive;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        refuse("usage: bench-agreement DRIVER MUTANTS MODULE...");
    struct driver *driver = open_driver(argv[1]);
    uint64_t wanted = parse_number("MUTANTS", argv[2], 1, UINT32_MAX);
    struct message report;
    struct spvmut *mutator =
        open_mutator((struct spvmut_options){.budget = "bytes=12000"}, &report);
    uint64_t seed = getenv("SEED") ? parse_number("SEED", getenv("SEED"), 0, UINT64_MAX) : 0;
    for (size_t before = SIZE_MAX; compared < wanted && compared != before;) {
        before = compared;
        for (int i = 3; i < argc && compared < wanted; i++) {
            struct input input = read_input(argv[i], NULL);
            struct spvmut_bytes module = {input.data, input.size};
            for (int link = 0; link < CHAIN; link++)
                if (spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, seed++, &module) ||
                    !compare(driver, module, argv[i]))
                    break;
            free(input.data);
        }
    }
    printf("%s: %zu of %zu mutants differ\n", driver_name(driver), differing, compared);
    spvmut_destroy(mutator);
    return differing != 0;
}
