/* Gives compute modules to the driver that SPVMUT_DRIVER names. One that the interpreter finds
 * defined also runs, and must give a result that the interpreter permits. */
#include "harnesses/feedback.h"
#include "harnesses/finding.h"
#include "harnesses/oracles/driver.h"
#include "harnesses/support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

/* At the first input, because AFL++ forks after initialization. */
static struct driver *the_driver(void)
{
    static struct driver *driver;
    const char *name = getenv("SPVMUT_DRIVER");
    struct message why;
    if (!driver && !(driver = driver_open(name ? name : "", &why))) {
        fprintf(stderr, "spirv-mutate: %s\n", why.text);
        _Exit(2); /* libFuzzer would take exit() for a crash */
    }
    return driver;
}

static void report(const struct test_case *test, const char *symptom, const char *detail,
                   struct words variant)
{
    char *signature = format("%s: %s", driver_name(the_driver()), symptom);
    finding_report(&(struct finding){.kind = "wrong-value",
                                     .target = "vulkan",
                                     .signature = signature,
                                     .detail = detail,
                                     .flags = "",
                                     .test = test,
                                     .variant = variant});
    free(signature);
}

/* The variant depends on the module alone, so that a stored input reproduces. */
static struct test_case make_variant(const struct test_case *test)
{
    size_t size = test->module.count * sizeof *test->module.at;
    struct spvmut_bytes bytes;
    if (spvmut_mutate(harness_mutator(), test->module.at, size, SIZE_MAX,
                      XXH3_64bits(test->module.at, size), &bytes) != SPVMUT_OK)
        bytes = (struct spvmut_bytes){0};
    return test_case_read(bytes.data, bytes.size);
}

static void compare_with_variant(const struct test_case *test, const struct trial *trial)
{
    struct test_case variant = make_variant(test);
    struct message why;
    const struct buffer *original =
        driver_run(the_driver(), test->module, &trial->program, &trial->launch);
    const struct buffer *varied =
        original && variant.module.count && validate(variant.module, test->settings.env, "", &why)
            ? driver_run(the_driver(), variant.module, &trial->program, &trial->launch)
            : NULL;
    struct difference difference = {0};
    for (uint32_t i = 0; varied && i < trial->launch.buffers.count && !difference.kind; i++)
        difference = compare_buffers(&original[i], &varied[i]);
    if (difference.kind)
        report(test, "a module and its variant differ", difference.how.text, variant.module);
    test_case_free(&variant);
}

/* Returns whether it was legal work for the driver. */
static bool test_driver(struct driver *driver, const struct test_case *test)
{
    static struct trial trial;
    trial_start(&trial, test->module,
                (struct trial_options){.subgroup_size = driver_subgroup_size(driver),
                                       .fuel = DRIVER_FUEL,
                                       .total_fuel = DRIVER_FUEL});
    if (trial_find_defined(&trial, first_set_for(test->module, test->settings.inputs))) {
        struct verdict verdict = judge_driver(driver, &trial, test->settings.env);
        if (verdict.kind)
            report(test, verdict.symptom.text, verdict.detail.text, (struct words){0});
        if (verdict.is_conclusive)
            return true;
    }
    trial_run(&trial, (struct input_set){test->settings.inputs, INPUTS_MIXED});
    if (driver_lacks(driver, test->module, test->settings.env, &trial.program, &trial.launch))
        return false;
    /* Without its author's promise it might never end, or write out of bounds. */
    if (test->settings.defined && trial.outcome.ending.status >= STATUS_LIMIT)
        compare_with_variant(test, &trial);
    else
        driver_compile(driver, test->module, &trial.program, &trial.launch);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct driver *driver = the_driver();
    struct test_case test = test_case_read(data, size);
    feedback_note_input(test.module, test_case_validate(&test) && test_driver(driver, &test));
    test_case_free(&test);
    return 0;
}
