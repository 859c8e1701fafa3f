/* Times the mutator through its interfaces; docs/performance.md explains the figures.
 *
 * Usage: bench-speed PLUGIN FILE... */
#include "cli/process.h"
#include "harnesses/support/files.h"
#include "mutator/engines/afl.h"
#include "mutator/ir/module.h"

#include <dlfcn.h>
#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ROUNDS = 5,
    VALIDATIONS = 8,
    CALLS = 400,
    MOST_BYTES = 1 << 20
};

#define NO_BUDGET "bytes=33554432,ids=4194303,blocks=4000000000,cost=4000000000,fuel=4000000000"

static struct {
    __typeof__(afl_custom_init) *init;
    __typeof__(afl_custom_fuzz) *fuzz;
    __typeof__(afl_custom_deinit) *deinit;
} plugin;

static struct spvmut_bytes load(const char *path)
{
    struct spvmut_bytes module;
    module.data = (uint8_t *)read_file(path, SPVMUT_MAX_MODULE_BYTES, &module.size);
    if (!module.data) {
        perror(path);
        exit(2);
    }
    return module;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

/* Seconds for one validation, with spirv-val's default options; 0 if the module is refused. */
static double time_validation(spv_context context, struct spvmut_bytes module)
{
    double start = now();
    for (int i = 0; i < VALIDATIONS; i++)
        if (spvValidateBinary(context, (const uint32_t *)module.data, module.size / 4, NULL))
            return 0;
    return (now() - start) / VALIDATIONS;
}

static double time_call(void *state, struct spvmut_bytes module)
{
    uint8_t *out;
    double start = now();
    for (int i = 0; i < CALLS; i++)
        if (!plugin.fuzz(state, (uint8_t *)module.data, module.size, &out, NULL, 0, MOST_BYTES))
            abort();
    return (now() - start) / CALLS;
}

static void compare_with_validation(const char *title, char **paths, size_t count,
                                    const char *grow_by)
{
    setenv("SPVMUT_STEPS", "1", 1);
    void *state = plugin.init(NULL, 1);
    struct spvmut *grower = spvmut_create(&(struct spvmut_options){.steps = grow_by});
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    double *shares = must(calloc(count, sizeof *shares));
    double all_calls = 0;
    double all_validations = 0;
    size_t timed = 0;
    for (size_t i = 0; i < count; i++) {
        struct spvmut_bytes file = load(paths[i]);
        struct spvmut_bytes module;
        double calls[ROUNDS];
        double validations[ROUNDS];
        if (!spvmut_mutate(grower, file.data, file.size, SIZE_MAX, i, &module) &&
            time_validation(context, module) > 0) {
            for (int round = 0; round < ROUNDS; round++) {
                validations[round] = time_validation(context, module);
                calls[round] = time_call(state, module);
            }
            all_calls += median(calls, ROUNDS);
            all_validations += median(validations, ROUNDS);
            shares[timed++] = 100 * median(calls, ROUNDS) / median(validations, ROUNDS);
        }
        free((void *)file.data);
    }
    if (timed) {
        double middle = median(shares, timed);
        size_t within = 0;
        while (within < timed && shares[within] <= 4)
            within++;
        printf("%s: %zu modules, call %.2f us, validation %.1f us; share %.2f%% in total, median "
               "%.2f%%, worst %.2f%%, %zu within 4%%\n",
               title, timed, all_calls / (double)timed * 1e6, all_validations / (double)timed * 1e6,
               100 * all_calls / all_validations, middle, shares[timed - 1], within);
    }
    free(shares);
    spvContextDestroy(context);
    spvmut_destroy(grower);
    plugin.deinit(state);
}

/* Seconds for a call on each file, and the steps that they applied. */
static double time_steps(char **paths, size_t count, int steps, const char *budget, double *applied)
{
    char *text = format("%d", steps);
    struct spvmut *mutator =
        spvmut_create(&(struct spvmut_options){.steps = text, .budget = budget});
    int repeats = 1 + 2000 / (steps + 10);
    double seconds = 0;
    *applied = 0;
    for (size_t i = 0; i < count; i++) {
        struct spvmut_bytes file = load(paths[i]);
        struct spvmut_bytes mutant;
        for (int seed = 0; seed < repeats; seed++) {
            double start = now();
            spvmut_mutate(mutator, file.data, file.size, SIZE_MAX, (uint64_t)seed, &mutant);
            seconds += (now() - start) / repeats;
            for (size_t step = 0; spvmut_applied_step(mutator, step); step++)
                *applied += 1.0 / repeats;
        }
        free((void *)file.data);
    }
    spvmut_destroy(mutator);
    free(text);
    return seconds;
}

static void compare_step_counts(const char *title, char **paths, size_t count, const char *budget)
{
    double applied;
    double parse_and_emit = time_steps(paths, count, 0, budget, &applied);
    printf("%s, us per step:", title);
    for (int steps = 10; steps <= 10000; steps *= 10) {
        double seconds = time_steps(paths, count, steps, budget, &applied);
        printf("  %d: %.2f", steps, (seconds - parse_and_emit) / applied * 1e6);
    }
    putchar('\n');
}

static double peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024;
}

/* In a process of its own, so that the peak of memory is this parse's. */
static void time_parse(struct spvmut_bytes module)
{
    fflush(stdout);
    if (fork() == 0) {
        struct spvmut *mutator = spvmut_create(&(struct spvmut_options){.steps = "0"});
        struct spvmut_bytes copy;
        double before = peak_bytes();
        double start = now();
        if (spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, 0, &copy))
            abort();
        printf("parse and emit of %.2f MB, cold: %.1f ns and %.1f bytes of memory per byte\n",
               (double)module.size / 1e6, (now() - start) / (double)module.size * 1e9,
               (peak_bytes() - before) / (double)module.size);
        exit(0);
    }
    wait(NULL);
}

/* The large modules are the mutator's own work, made by a child so that our memory stays small. */
static void compare_sizes(const char *path)
{
    char *large = format("%s/bench-speed-%d.spv", P_tmpdir, getpid());
    for (size_t size = 100000; size <= 10000000; size *= 10) {
        fflush(stdout);
        if (fork() == 0) {
            char *steps = format("%zu", size / 200);
            struct spvmut *mutator = spvmut_create(&(struct spvmut_options){
                .steps = steps, .only = "values,composites,split-block", .budget = NO_BUDGET});
            struct spvmut_bytes module = load(path);
            for (uint64_t seed = 0; module.size < size; seed++)
                if (spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, seed, &module))
                    abort();
            exit(!write_file(large, module.data, module.size));
        }
        wait(NULL);
        struct spvmut_bytes module = load(large);
        time_parse(module);
        free((void *)module.data);
    }
    unlink(large);
    free(large);
}

int main(int argc, char **argv)
{
    void *library = argc > 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!library) {
        fprintf(stderr, "usage: bench-speed PLUGIN FILE... (%s)\n",
                argc > 2 ? dlerror() : "no files");
        return 2;
    }
    *(void **)&plugin.init = dlsym(library, "afl_custom_init");
    *(void **)&plugin.fuzz = dlsym(library, "afl_custom_fuzz");
    *(void **)&plugin.deinit = dlsym(library, "afl_custom_deinit");
    size_t count = (size_t)argc - 2;
    compare_sizes(argv[2]);
    compare_with_validation("one step on the files", argv + 2, count, "0");
    compare_with_validation("one step after 100 earlier ones", argv + 2, count, "100");
    compare_step_counts("default budget", argv + 2, count, NULL);
    compare_step_counts("no budget", argv + 2, count, NO_BUDGET);
    return 0;
}
