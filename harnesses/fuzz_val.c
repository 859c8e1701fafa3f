/* Validates any words. From those that pass it derives a module that must be refused and one that
 * must be accepted, and takes them to text and back. See docs/validator.md. */
#include "harnesses/feedback.h"
#include "harnesses/finding.h"
#include "harnesses/oracles/validator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ORACLES_VARIABLE "SPVMUT_VAL_ORACLES"

enum oracle {
    CRASH, /* always on; its name alone turns the others off */
    INVALID_ACCEPTED,
    VALID_REFUSED,
    ROUND_TRIP,
    ORACLE_COUNT
};

static const char *const oracle_names[] = {"crash", "invalid-accepted", "valid-refused",
                                           "round-trip"};

/* A bit for each. */
static uint32_t chosen_oracles(void)
{
    const char *list = getenv(ORACLES_VARIABLE);
    uint32_t chosen = list && *list ? 0 : UINT32_MAX;
    while (list && *(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ", ");
        enum oracle oracle = CRASH;
        while (oracle < ORACLE_COUNT && (strlen(oracle_names[oracle]) != length ||
                                         strncmp(oracle_names[oracle], list, length) != 0))
            oracle++;
        if (oracle == ORACLE_COUNT) {
            fprintf(stderr,
                    "spirv-mutate: " ORACLES_VARIABLE " has no oracle '%.*s' (choose among crash, "
                    "invalid-accepted, valid-refused and round-trip)\n",
                    (int)length, list);
            _Exit(2); /* libFuzzer would take exit() for a crash of the target */
        }
        chosen |= 1U << oracle;
        list += length;
    }
    return chosen;
}

static void report(const struct validator_case *found)
{
    if (found->verdict.kind)
        finding_report(&(struct finding){.kind = found->verdict.kind,
                                         .target = "val",
                                         .signature = found->verdict.symptom.text,
                                         .detail = found->verdict.detail.text,
                                         .flags = "",
                                         .test = &found->test,
                                         .rule = found->rule});
}

static void judge(const struct test_case *test, uint32_t oracles)
{
    if (oracles >> ROUND_TRIP & 1)
        report(&(struct validator_case){judge_round_trip(test->module), *test});
    if (oracles >> INVALID_ACCEPTED & 1) {
        struct validator_case twin = judge_broken_twin(test);
        report(&twin);
        test_case_free(&twin.test);
    }
    if (oracles >> VALID_REFUSED & 1) {
        struct validator_case mutant = judge_valid_mutant(test);
        report(&mutant);
        test_case_free(&mutant.test);
    }
}

static void note_message(const struct test_case *test, const char *flags)
{
    struct message why;
    validate(test->module, *test->settings.env ? test->settings.env : "spv1.6", flags, &why);
    strip_numbers(why.text);
    feedback_note_text(why.text);
}

int harness_run(const uint8_t *data, size_t size)
{
    uint32_t oracles = chosen_oracles();
    struct test_case test = test_case_read(data, size);
    struct message rule;
    bool is_broken = validator_input_is_broken(test.module, &rule);
    /* A broken module is news only for what the validator says, so few of them join the corpus. */
    feedback_note_input(test.module, !is_broken);
    if (is_broken)
        note_message(&test, "");
    else if (test_case_validate(&test))
        judge(&test, oracles);
    if (*test.settings.val && test.module.count)
        note_message(&test, test.settings.val);
    test_case_free(&test);
    return 0;
}
