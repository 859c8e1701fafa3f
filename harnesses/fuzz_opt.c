/* Optimizes a valid module as its settings say. The output must be valid, and compute the same. */
#include "harnesses/feedback.h"
#include "harnesses/finding.h"
#include "harnesses/oracles/blame.h"
#include "harnesses/oracles/optimizer.h"
#include "harnesses/oracles/suspects.h"
#include "harnesses/support/files.h"
#include "harnesses/tally.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
    LOOKS = 1024,
    ALWAYS_BLAMED = 16,
    LATER_BLAMED_ONE_IN = 8,
};

struct suspicion {
    struct test_case test;
    struct verdict verdict; /* the last finding */
    bool gives_feedback;
};

/* A refusal is polite, and no fault. */
static bool goes_wrong(const char *passes, void *context)
{
    struct suspicion *suspicion = context;
    struct test_case test = suspicion->test;
    test.passes = passes;
    struct words output;
    if (!optimize(test.module, test.settings.env, passes, &output))
        return false;
    if (suspicion->gives_feedback) {
        feedback_note_change(passes, test.module, output);
        feedback_note_module("output", output);
    }
    struct verdict verdict = {0};
    if (!words_are_equal(test.module, output) && !(verdict = judge_validity(&test, output)).kind)
        verdict = judge_values(&test, output, effort_for_fuzzing(&test));
    free(output.at);
    if (verdict.kind)
        suspicion->verdict = verdict;
    return verdict.kind;
}

static char *signature_of(const char *passes, const struct suspicion *suspicion)
{
    return format("%s: %s%s", passes_culprit(passes).text, suspicion->verdict.symptom.text,
                  suspect_in_module(suspicion->test.module, suspicion->verdict.writer).text);
}

/* Blame takes several runs, so once failures that look alike are common, only some get it. */
static bool deserves_blame(const char *passes, const struct suspicion *suspicion)
{
    static uint32_t counts[LOOKS];
    char *look = signature_of(passes, suspicion);
    uint32_t count = counts[XXH3_64bits(look, strlen(look)) % LOOKS]++;
    free(look);
    return count < ALWAYS_BLAMED || count % LATER_BLAMED_ONE_IN == 0;
}

static void report(struct suspicion *suspicion)
{
    struct passes passes;
    snprintf(passes.text, sizeof passes.text, "%s", test_case_passes(&suspicion->test));
    tally_note_fault();
    if (!deserves_blame(passes.text, suspicion))
        return;
    suspicion->gives_feedback = false;
    passes_blame(&passes, goes_wrong, suspicion);
    char *signature = signature_of(passes.text, suspicion);
    finding_report(&(struct finding){.kind = suspicion->verdict.kind,
                                     .target = "opt",
                                     .signature = signature,
                                     .detail = suspicion->verdict.detail.text,
                                     .flags = passes.text,
                                     .test = &suspicion->test});
    free(signature);
}

int harness_run(const uint8_t *data, size_t size)
{
    struct suspicion suspicion = {test_case_read(data, size), .gives_feedback = true};
    bool is_valid = test_case_validate(&suspicion.test);
    feedback_note_input(suspicion.test.module, is_valid);
    if (is_valid && goes_wrong(test_case_passes(&suspicion.test), &suspicion))
        report(&suspicion);
    test_case_free(&suspicion.test);
    return 0;
}
