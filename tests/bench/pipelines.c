/* How many modules get a pipeline on a driver, and how many a verdict against the interpreter.
 *
 * Usage: bench-pipelines DRIVER MODULE...
 * It names each module that differs, or crashes or hangs the driver. With VERBOSE=1 it also names
 * the misses, and with ALL_SETS=1 it goes on after a module's first verdict. */
#include "cli/input.h"
#include "harnesses/oracles/driver.h"
#include "harnesses/targets/vulkan.h"
#include "harnesses/test_case.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SECONDS_PER_MODULE = 30
};

struct tally {
    size_t modules, pipelines, verdicts;
    size_t known; /* verdicts on a run that stored something that the interpreter knows */
};

/* It outlives the process that a driver ends. */
static struct progress {
    int next;
    struct tally run, only_compiled;
    size_t differing, crashes;
} * progress;

static void miss(const char *path, const char *what, const char *why)
{
    if (getenv("VERBOSE"))
        printf("%s: no %s: %s\n", path, what, why);
}

static bool stores_something_known(const struct trial *trial)
{
    for (uint32_t i = 0; i < trial->launch.buffers.count; i++) {
        for (uint32_t offset = 0; offset < trial->launch.buffers.at[i].size; offset += 4) {
            uint32_t bytes = outcome_stored_bytes(&trial->outcome, i, offset);
            if (bytes &&
                outcome_read(&trial->outcome, i, offset & -bytes, bytes).certainty <= VALUE_BOUNDED)
                return true;
        }
    }
    return trial->outcome.discarded;
}

static struct verdict judge_set(struct driver *driver, const char *env, struct trial *trial,
                                struct input_set set)
{
    if (!trial_run(trial, set))
        return trial_inconclusive(trial);
    const char *lack = driver_lacks(driver, trial->module, env, &trial->program, &trial->launch);
    if (lack)
        return inconclusive("it cannot run, because of %s", lack);
    struct driver_results results;
    enum driver_ending ending =
        driver_run(driver, trial->module, &trial->program, &trial->launch, &results, NULL);
    if (ending == DRIVER_LOST)
        abort();
    return ending == DRIVER_DONE ? judge_driver(trial, results) : inconclusive("it was refused");
}

static void judge(struct driver *driver, const char *path, const char *env, struct trial *trial)
{
    struct verdict first = {0};
    bool has_verdict = false;
    bool is_known = false;
    for (uint32_t set = 0; set < INPUT_SETS && (!has_verdict || getenv("ALL_SETS")); set++) {
        struct verdict verdict = judge_set(driver, env, trial, (struct input_set){0, set});
        first = set ? first : verdict;
        has_verdict |= verdict.is_conclusive;
        is_known |= verdict.is_conclusive && stores_something_known(trial);
        if (verdict.kind) {
            printf("%s: differs: %s\n", path, verdict.detail.text);
            progress->differing++;
            break;
        }
    }
    progress->run.verdicts += has_verdict;
    progress->run.known += is_known;
    if (!has_verdict)
        miss(path, "verdict", first.detail.text);
}

static void try_module(struct driver *driver, const char *path)
{
    static struct trial trial;
    struct input input = read_input(path, NULL);
    struct test_case test = test_case_read(input.data, input.size);
    trial_start(&trial, test.module,
                (struct trial_options){.subgroup_size = driver_subgroup_size(driver),
                                       .fuel = DRIVER_FUEL,
                                       .on_device = true});
    trial_prepare(&trial, (struct input_set){0});
    bool can_run = trial.program.entry_count;
    struct tally *tally = can_run ? &progress->run : &progress->only_compiled;
    tally->modules++;
    const char *lack =
        test_case_validate(&test)
            ? driver_lacks(driver, test.module, test.settings.env, &trial.program, NULL)
            : "it is not valid";
    if (!lack && driver_compile(driver, test.module, &trial.program, NULL) != DRIVER_DONE)
        lack = "it was refused";
    tally->pipelines += !lack;
    if (lack)
        miss(path, "pipeline", lack);
    else if (can_run && driver_can_run(driver))
        judge(driver, path, test.settings.env, &trial);
    test_case_free(&test);
    free(input.data);
}

static void try_modules(int argc, char **argv)
{
    struct message why;
    struct driver *driver = driver_open(argv[1], &why);
    if (!driver)
        refuse("%s", why.text);
    while (progress->next < argc) {
        alarm(SECONDS_PER_MODULE);
        try_module(driver, argv[progress->next++]);
    }
}

int main(int argc, char **argv)
{
    if (argc < 3)
        refuse("usage: bench-pipelines DRIVER MODULE...");
    setvbuf(stdout, NULL, _IOLBF, 0);
    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (progress->next = 2; progress->next < argc;) {
        int first = progress->next;
        if (!fork()) {
            try_modules(argc, argv);
            _Exit(0);
        }
        int status = 0;
        wait(&status);
        if (progress->next == first || (WIFEXITED(status) && status))
            return EXIT_BAD_INPUT;
        if (status)
            printf("%s: crashes: %s\n", argv[progress->next - 1], strsignal(WTERMSIG(status)));
        progress->crashes += status != 0;
    }
    printf("Of %zu compute, vertex and fragment modules, %zu get a pipeline and %zu a verdict (%zu "
           "on a known value). Of %zu others, %zu get a pipeline. %zu differ, and %zu crash or "
           "hang.\n",
           progress->run.modules, progress->run.pipelines, progress->run.verdicts,
           progress->run.known, progress->only_compiled.modules, progress->only_compiled.pipelines,
           progress->differing, progress->crashes);
    return progress->differing || progress->crashes;
}
