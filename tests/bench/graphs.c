/* Structurizes random graphs of 1 to 200 nodes. Each must be valid for the linked validator, and
 * take the expected path in the interpreter and on the driver, if one is named.
 *
 * Usage: bench-graphs COUNT [DRIVER]
 * The first failures are saved as graph-N.spv. */
#include "cli/device.h"
#include "mutator/steps/budget.h"
#include "mutator/steps/structure/random_graph.h"
#include "tests/graph_trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_NODES = 200,
    GRAPHS_PER_PROCESS = 500, /* some drivers leak */
    MOST_SAVED = 20,
    MOST_WORDS = 1 << 16,
    SECONDS_PER_GRAPH = 120,
};

/* It outlives the process that a driver ends. */
static struct progress {
    size_t graphs, failures, irreducible, nodes, blocks, dispatches, words;
    double worst_blow_up; /* among graphs of ten nodes or more */
    uint32_t deepest;
    size_t size;
    uint32_t module[MOST_WORDS];
} * progress;

static void fail_graph(const char *why)
{
    if (progress->failures++ >= MOST_SAVED)
        return;
    char *path = format("graph-%zu.spv", progress->graphs - 1);
    printf("%s: %s\n", path, why);
    fflush(stdout);
    write_output(path, (struct spvmut_bytes){(uint8_t *)progress->module, progress->size});
    free(path);
}

static void count(const struct graph_trial *trial)
{
    const struct structure *structure = &trial->structure;
    double blow_up = (double)structure->blocks.count / trial->graph->count;
    progress->irreducible += structure->is_irreducible;
    progress->nodes += trial->graph->count;
    progress->blocks += structure->blocks.count;
    progress->words += trial->module.count;
    for (uint32_t i = 0; i < structure->blocks.count; i++)
        progress->dispatches += structured_reads_selector(structure->blocks.at[i]);
    if (trial->graph->count > 10 && blow_up > progress->worst_blow_up)
        progress->worst_blow_up = blow_up;
    if (structure->depth > progress->deepest)
        progress->deepest = structure->depth;
    progress->size = trial->module.count <= MOST_WORDS ? trial->module.count * sizeof(uint32_t) : 0;
    if (progress->size)
        memcpy(progress->module, trial->module.at, progress->size);
}

static void run_graphs(const char *driver_name, size_t wanted)
{
    static jmp_buf out_of_memory;
    static struct arena arena = {.out_of_memory = &out_of_memory};
    if (setjmp(out_of_memory))
        refuse("out of memory");
    struct panel *driver = open_device(driver_name);
    for (int i = 0; i < GRAPHS_PER_PROCESS && progress->graphs < wanted; i++) {
        alarm(SECONDS_PER_GRAPH);
        progress->size = 0;
        struct random random = {progress->graphs++};
        uint32_t size = 1 + random_below(&random, MOST_NODES);
        bool is_region = random_below(&random, 2);
        struct graph graph = random_graph(&arena, &random, size, is_region);
        struct graph_trial trial = {&graph, .seed = random_bits(&random),
                                    .nesting = default_budget.nesting};
        bool passes = graph_trial_run(&arena, &trial);
        count(&trial);
        if (!passes || (driver && !graph_trial_repeat(&trial, driver)))
            fail_graph(trial.failure.text);
        arena_reset(&arena);
    }
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3)
        refuse("usage: bench-graphs COUNT [DRIVER]");
    size_t wanted = parse_number("COUNT", argv[1], 1, UINT32_MAX);
    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    while (progress->graphs < wanted) {
        size_t before = progress->graphs;
        if (!fork()) {
            run_graphs(argv[2], wanted);
            _Exit(0);
        }
        int status = 0;
        wait(&status);
        if (progress->graphs == before || (status && !WIFSIGNALED(status)))
            return EXIT_BAD_INPUT;
        if (status)
            fail_graph(strsignal(WTERMSIG(status)));
    }
    double nodes = (double)progress->nodes;
    printf(
        "Of %zu graphs, %zu are irreducible and %zu fail.\n"
        "A node becomes %.2f blocks (%.2f at worst), %.2f tests of the selector and %.0f words.\n"
        "The deepest nesting is %u.\n",
        progress->graphs, progress->irreducible, progress->failures,
        (double)progress->blocks / nodes, progress->worst_blow_up,
        (double)progress->dispatches / nodes, (double)progress->words / nodes, progress->deepest);
    return progress->failures != 0;
}
