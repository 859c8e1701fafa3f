/* Gives a module to the drivers that SPVMUT_DRIVER names, and applies the oracles of
 * drivers/examination.h. */
#include "harnesses/drivers/examination.h"
#include "harnesses/drivers/statistics.h"
#include "harnesses/feedback.h"
#include "harnesses/support/clock.h"

#include <xxhash.h>

enum {
    /* Each derived module costs a whole run, so one input in this many has each. */
    INPUTS_PER_DERIVATION = 8
};

/* At the first input, because AFL++ forks after initialization, and a worker has one parent. */
static struct panel *the_panel(void)
{
    static struct panel *panel;
    struct message why;
    double start = now();
    if (!panel && !(panel = panel_open(getenv(DRIVERS_VARIABLE), &why))) {
        fprintf(stderr, "spirv-mutate: %s\n", why.text);
        _Exit(2); /* libFuzzer would take exit() for a crash */
    }
    tally_seconds(&driver_statistics()->waiting_time, now() - start);
    return panel;
}

static void tell(void *context, const struct comparison *comparison, uint32_t driver,
                 const struct verdict *verdict, const struct finding *finding)
{
    driver_set *takers = context;
    if (comparison->answers[driver].status >= ANSWER_COMPILED)
        *takers |= (driver_set)1 << driver;
    if (finding)
        finding_report(finding);
}

/* Each driver has features of its own, so that the corpus keeps modules for every one. */
static void note_driver(struct panel *panel, uint32_t driver, struct words module)
{
    feedback_note_module(panel->drivers[driver].name, module);
    const uint8_t *map = panel->workers[driver].coverage;
    uint32_t shift = driver * (FEEDBACK_TARGET_FEATURES / panel->count);
    for (uint32_t word = 0; word < WORKER_COVERAGE_BYTES; word += sizeof(uint64_t)) {
        uint64_t counters;
        memcpy(&counters, map + word, sizeof counters);
        for (uint32_t i = word; counters && i < word + sizeof counters; i++)
            if (map[i])
                feedback_hit(FEEDBACK_FEATURES + (i + shift) % FEEDBACK_TARGET_FEATURES);
    }
}

static const char *folder_in(const char *variable)
{
    const char *folder = getenv(variable);
    return folder && *folder ? folder : NULL;
}

static void test_drivers(struct panel *panel, const struct test_case *test)
{
    driver_set takers = 0;
    uint64_t hash = XXH3_64bits(test->module.at, test->module.count * sizeof *test->module.at);
    struct examination examination = examination_for_fuzzing(panel, test);
    examination.derivations = 1U << (hash >> 32) % INPUTS_PER_DERIVATION;
    examination.known = folder_in(FINDINGS_VARIABLE);
    examination.unconfirmed = folder_in(UNCONFIRMED_VARIABLE);
    examination.tell = tell;
    examination.context = &takers;
    /* An input that goes wrong stays out of the corpus, where its mutants would do so again. */
    if (examine(&examination))
        takers = 0;
    foreach_driver (i, takers)
        note_driver(panel, i, test->module);
    foreach_driver (i, panel_all(panel))
        memset(panel->workers[i].coverage, 0, WORKER_COVERAGE_BYTES);
}

int harness_run(const uint8_t *data, size_t size)
{
    static double last_end;
    last_end = last_end > 0 ? last_end : now();
    struct panel *panel = the_panel();
    struct test_case test = test_case_read(data, size);
    double start = now();
    bool is_valid = test_case_validate(&test);
    tally_seconds(&driver_statistics()->tools_time, now() - start);
    feedback_note_input(test.module, false);
    if (is_valid)
        test_drivers(panel, &test);
    test_case_free(&test);
    tally_seconds(&driver_statistics()->whole_time, now() - last_end);
    last_end = now();
    return 0;
}
