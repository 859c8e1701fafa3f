/* Runs mutants on a driver, and compares each with the interpreter.
 *
 * Usage: bench-agreement DRIVER MUTANTS MODULE...
 * It counts only mutants that were compared, and saves those that differ, or crash the driver, as
 * differs-N.spv and crashes-N.spv. The SPVMUT_ variables apply. */
#include "cli/subject.h"
#include "harnesses/oracles/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CHAIN = 10,
    CHAINS_PER_PROCESS = 500, /* some drivers leak */
    MOST_BYTES = 1 << 16,
    MOST_SAVED = 40,
    SECONDS_PER_MUTANT = 30,
};

/* It outlives the process that a driver ends. */
static struct progress {
    size_t chains, compared, differing, crashes;
    size_t size;
    uint8_t mutant[MOST_BYTES];
} * progress;

static void save(const char *kind, size_t number, const char *detail)
{
    if (number >= MOST_SAVED)
        return;
    char *path = format("%s-%zu.spv", kind, number);
    printf("%s: %s\n", path, detail);
    fflush(stdout);
    write_output(path, (struct spvmut_bytes){progress->mutant, progress->size});
    free(path);
}

/* Returns whether it was compared. */
static bool compare(struct driver *driver, struct spvmut_bytes bytes)
{
    static struct trial trial;
    memcpy(progress->mutant, bytes.data, progress->size = bytes.size);
    alarm(SECONDS_PER_MUTANT);
    struct test_case test = test_case_read(bytes.data, bytes.size);
    struct verdict verdict = {0};
    trial_start(&trial, test.module,
                (struct trial_options){.subgroup_size = driver_subgroup_size(driver),
                                       .fuel = DRIVER_FUEL,
                                       .total_fuel = 2 * (uint64_t)DRIVER_FUEL});
    if (test_case_validate(&test) &&
        trial_find_defined(&trial, first_set_for(test.module, test.settings.inputs)))
        verdict = judge_driver(driver, &trial, test.settings.env);
    progress->compared += verdict.is_conclusive;
    if (verdict.kind)
        save("differs", progress->differing++, verdict.detail.text);
    test_case_free(&test);
    return verdict.is_conclusive;
}

static void run_chains(const char *driver_name, size_t wanted, char **paths, size_t count)
{
    struct driver *driver = open_driver(driver_name);
    struct message report;
    struct spvmut_options options = spvmut_options_from_environment();
    options.budget = "bytes=12000";
    struct spvmut *mutator = open_mutator(options, &report);
    for (int i = 0; i < CHAINS_PER_PROCESS && progress->compared < wanted; i++) {
        size_t chain = progress->chains++;
        struct input input = read_input(paths[chain % count], NULL);
        struct input donor = read_input(paths[chain * 7919 / 3 % count], NULL);
        struct spvmut_bytes module = {input.data, input.size};
        for (size_t link = 0; link < CHAIN; link++) {
            spvmut_set_donor(mutator, donor.data, donor.size);
            if (spvmut_mutate(mutator, module.data, module.size, MOST_BYTES, chain * CHAIN + link,
                              &module) ||
                !compare(driver, module))
                break;
        }
        free(input.data);
        free(donor.data);
    }
}

int main(int argc, char **argv)
{
    if (argc < 4)
        refuse("usage: bench-agreement DRIVER MUTANTS MODULE...");
    size_t wanted = parse_number("MUTANTS", argv[2], 1, UINT32_MAX);
    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    while (progress->compared < wanted && progress->chains < 10 * wanted) {
        if (!fork()) {
            run_chains(argv[1], wanted, argv + 3, (size_t)argc - 3);
            _Exit(0);
        }
        int status = 0;
        wait(&status);
        if (WIFSIGNALED(status))
            save("crashes", progress->crashes++, strsignal(WTERMSIG(status)));
        else if (status)
            return EXIT_BAD_INPUT;
    }
    printf("Of %zu mutants, %zu differ. %zu more crash or hang the driver.\n", progress->compared,
           progress->differing, progress->crashes);
    return progress->differing || progress->crashes;
}
