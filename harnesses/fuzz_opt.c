/* Optimizes a valid module as its settings say. The output must be valid, and compute the same. */
#include "harnesses/feedback.h"
#include "harnesses/finding.h"
#include "harnesses/oracles/optimizer.h"
#include "harnesses/support/files.h"

#include <stdlib.h>

/* A refusal is polite, and no fault. Keeps the last finding in `found`, a struct verdict. */
static bool goes_wrong(const struct test_case *test, void *found)
{
    struct words output;
    if (!optimize(test->module, test->settings.env, test_case_passes(test), &output))
        return false;
    feedback_note_change(test_case_passes(test), test->module, output);
    feedback_note_module("output", output);
    struct verdict verdict = {0};
    if (!words_are_equal(test->module, output) && !(verdict = judge_validity(test, output)).kind)
        verdict = judge_values(test, output, effort_for_fuzzing(test));
    free(output.at);
    if (verdict.kind)
        *(struct verdict *)found = verdict;
    return verdict.kind;
}

int harness_run(const uint8_t *data, size_t size)
{
    struct test_case test = test_case_read(data, size);
    struct verdict verdict;
    bool is_valid = test_case_validate(&test);
    feedback_note_input(test.module, is_valid);
    if (is_valid && goes_wrong(&test, &verdict)) {
        test_case_blame(&test, goes_wrong, &verdict);
        char *signature = format("%s: %s", test_case_last_pass(&test), verdict.symptom.text);
        finding_report(&(struct finding){.kind = verdict.kind,
                                         .target = "opt",
                                         .signature = signature,
                                         .detail = verdict.detail.text,
                                         .flags = test_case_passes(&test),
                                         .test = &test});
        free(signature);
    }
    test_case_free(&test);
    return 0;
}
