/* Runs mutants on drivers, and compares each with the interpreter.
 *
 * Usage: bench-agreement DRIVER,... MUTANTS MODULE...
 * It counts only mutants that were compared, and saves those that differ, or crash or hang a
 * driver, as differs-N.spv and crashes-N.spv. The SPVMUT_ variables apply. */
#include "cli/device.h"
#include "cli/input.h"
#include "harnesses/drivers/examination.h"

enum {
    CHAIN = 10,
    MOST_BYTES = 1 << 16,
    MOST_SAVED = 40,
};

static size_t compared, differing, crashes;

static void tell(void *context, const struct comparison *comparison, uint32_t driver,
                 const struct verdict *verdict, const struct finding *finding)
{
    bool has_run = comparison->answers[driver].status == ANSWER_RAN;
    *(bool *)context |= has_run && verdict->is_conclusive;
    if (!finding)
        return;
    size_t number = has_run ? differing++ : crashes++;
    if (number >= MOST_SAVED)
        return;
    char *path = format("%s-%zu.spv", has_run ? "differs" : "crashes", number);
    struct words module = finding->test->module;
    printf("%s: %s: %s\n", path, finding->signature, has_run ? finding->detail : finding->kind);
    fflush(stdout);
    write_output(path,
                 (struct spvmut_bytes){(uint8_t *)module.at, module.count * sizeof *module.at});
    free(path);
}

/* Returns whether it was compared. */
static bool compare(struct panel *panel, struct spvmut_bytes bytes)
{
    bool is_compared = false;
    struct test_case test = test_case_read(bytes.data, bytes.size);
    struct examination examination = examination_for_fuzzing(panel, &test);
    examination.options.total_fuel *= 2;
    examination.tell = tell;
    examination.context = &is_compared;
    if (test_case_validate(&test))
        examine(&examination);
    compared += is_compared;
    test_case_free(&test);
    return is_compared;
}

static void run_chain(struct panel *panel, struct spvmut *mutator, size_t chain, char **paths,
                      size_t count)
{
    struct input input = read_input(paths[chain % count], NULL);
    struct input donor = read_input(paths[chain * 7919 / 3 % count], NULL);
    struct spvmut_bytes module = {input.data, input.size};
    for (size_t link = 0; link < CHAIN; link++) {
        spvmut_set_donor(mutator, donor.data, donor.size);
        if (spvmut_mutate(mutator, module.data, module.size, MOST_BYTES, chain * CHAIN + link,
                          &module) ||
            !compare(panel, module))
            break;
    }
    free(input.data);
    free(donor.data);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        refuse("usage: bench-agreement DRIVER,... MUTANTS MODULE...");
    size_t wanted = parse_number("MUTANTS", argv[2], 1, UINT32_MAX);
    struct panel *panel = open_drivers(argv[1]);
    struct message report;
    struct spvmut_options options = spvmut_options_from_environment();
    options.budget = "bytes=12000";
    struct spvmut *mutator = open_mutator(options, &report);
    for (size_t chain = 0; compared < wanted && chain < 10 * wanted; chain++)
        run_chain(panel, mutator, chain, argv + 3, (size_t)argc - 3);
    printf("Of %zu mutants, %zu differ. %zu more crash or hang a driver.\n", compared, differing,
           crashes);
    spvmut_destroy(mutator);
    panel_close(panel);
    return differing || crashes;
}
