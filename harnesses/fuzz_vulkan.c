/* Gives compute modules to the driver that SPVMUT_DRIVER names. One that is promised to be
 * defined also runs, and must compute the same as an equivalent variant of it. */
#include "harnesses/feedback.h"
#include "harnesses/finding.h"
#include "harnesses/inputs.h"
#include "harnesses/support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

static void report_difference(const struct test_case *test, struct words variant,
                              const struct buffer_binding *buffer, uint32_t word, uint32_t original,
                              uint32_t varied)
{
    char *signature = format("%s: a module and its variant differ", driver_name(the_driver()));
    char *detail =
        format("word %u of buffer %u:%u is 0x%08x from module.spv, but 0x%08x from variant.spv",
               word, buffer->set, buffer->binding, original, varied);
    finding_report(&(struct finding){.kind = "wrong-value",
                                     .target = "vulkan",
                                     .signature = signature,
                                     .detail = detail,
                                     .flags = "",
                                     .test = test,
                                     .variant = variant});
    free(signature);
    free(detail);
}

static void compare(const struct test_case *test, struct words variant,
                    const struct compute_interface *interface)
{
    struct buffer_contents original = input_contents(interface, test->settings.inputs);
    struct buffer_contents varied = original;
    struct message why;
    if (!driver_run(the_driver(), test->module, interface, &original) || !variant.count ||
        !validate(variant, test->settings.env, "", &why) ||
        !driver_run(the_driver(), variant, interface, &varied))
        return;
    for (uint32_t i = 0; i < interface->buffer_count; i++) {
        for (uint32_t word = 0; word < BUFFER_WORDS; word++) {
            if (original.words[i][word] != varied.words[i][word]) {
                report_difference(test, variant, &interface->buffers[i], word,
                                  original.words[i][word], varied.words[i][word]);
                return;
            }
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct driver *driver = the_driver();
    struct test_case test = test_case_read(data, size);
    struct compute_interface interface;
    bool is_legal = test_case_validate(&test) && driver_takes_env(driver, test.settings.env) &&
                    reflect_compute(test.module, driver, &interface);
    feedback_note_input(test.module, is_legal);
    if (is_legal && test.settings.defined) {
        struct test_case variant = make_variant(&test);
        compare(&test, variant.module, &interface);
        test_case_free(&variant);
    } else if (is_legal) {
        /* It might never end, or write out of bounds, so it is only compiled. */
        driver_run(driver, test.module, &interface, NULL);
    }
    test_case_free(&test);
    return 0;
}
