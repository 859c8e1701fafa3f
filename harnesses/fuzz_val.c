/* Validates any words, in their own environment and under the flags that their settings name. */
#include "harnesses/feedback.h"
#include "harnesses/finding.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct test_case test = test_case_read(data, size);
    feedback_note_input(test.module, true);
    bool has_env = test_case_validate(&test) || *test.settings.env;
    if (*test.settings.val && test.module.count) {
        struct message why;
        validate(test.module, has_env ? test.settings.env : "spv1.6", test.settings.val, &why);
        strip_numbers(why.text);
        feedback_note_text(why.text);
    }
    test_case_free(&test);
    return 0;
}
