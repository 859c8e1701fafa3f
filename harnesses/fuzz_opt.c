/* Optimizes a valid module as its settings say. The output must be valid too. */
#include "harnesses/feedback.h"
#include "harnesses/finding.h"
#include "harnesses/support/files.h"

#include <stdlib.h>

/* A refusal is polite, and no fault. `why` is a struct message. */
static bool gives_invalid_output(const struct test_case *test, void *why)
{
    struct words output;
    if (!optimize(test->module, test->settings.env, test_case_passes(test), &output))
        return false;
    feedback_note_change(test_case_last_pass(test), test->module, output);
    feedback_note_module("output", output);
    struct message message;
    bool is_valid = validate(output, test->settings.env, "", &message);
    free(output.at);
    if (!is_valid)
        *(struct message *)why = message;
    return !is_valid;
}

static void report_invalid_output(struct test_case *test, struct message why)
{
    test_case_blame(test, gives_invalid_output, &why);
    struct message rule = why;
    strip_numbers(rule.text);
    char *signature = format("%s: %s", test_case_last_pass(test), rule.text);
    finding_report(&(struct finding){.kind = "invalid-output",
                                     .target = "opt",
                                     .signature = signature,
                                     .detail = why.text,
                                     .flags = test_case_passes(test),
                                     .test = test});
    free(signature);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct test_case test = test_case_read(data, size);
    struct message why;
    bool is_valid = test_case_validate(&test);
    feedback_note_input(test.module, is_valid);
    if (is_valid && gives_invalid_output(&test, &why))
        report_invalid_output(&test, why);
    test_case_free(&test);
    return 0;
}
