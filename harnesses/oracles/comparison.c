#include "harnesses/oracles/comparison.h"

#include <stdarg.h>
#include <stdio.h>

bool subgroup_size_matters(const struct program *program)
{
    return program->tells_subgroups_apart ||
           (program->ending.status != STATUS_DEFINED && program->has_spec_ids);
}

bool may_dispatch(const struct test_case *test, const struct trial *trial)
{
    enum status status = trial->outcome.ending.status;
    if (status == STATUS_DEFINED)
        return true;
    /* Without its author's promise it might never end, or write out of bounds. */
    return test->settings.defined && status >= STATUS_LIMIT && trial->launch.fuel &&
           trial->launch.set.number == INPUTS_MIXED;
}

__attribute__((format(printf, 2, 3))) static void append(struct message *message,
                                                         const char *pattern, ...)
{
    size_t length = strlen(message->text);
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(message->text + length, sizeof message->text - length, pattern, arguments);
    va_end(arguments);
}

static struct verdict against_answer(const struct trial *trial, const struct answer *expected,
                                     const struct answer *actual)
{
    return answers_are_equal(expected, actual)
               ? (struct verdict){.is_conclusive = true}
               : judge_results(trial, answer_results(expected), answer_results(actual));
}

static void name_the_others(const struct comparison *c, uint32_t driver, struct message *detail)
{
    for (uint32_t i = 0; i < c->count; i++)
        if (i != driver && c->answers[i].status == ANSWER_RAN)
            append(detail, "; %s is %s", c->drivers[i].name,
                   judge_driver(c->trial, answer_results(&c->answers[i])).kind ? "wrong too"
                                                                               : "right");
}

/* How many drivers agree with a driver, itself among them. */
static uint32_t support_of(const struct comparison *c, uint32_t driver)
{
    uint32_t support = 0;
    for (uint32_t i = 0; i < c->count; i++)
        support += c->answers[i].status == ANSWER_RAN &&
                   !against_answer(c->trial, &c->answers[i], &c->answers[driver]).kind;
    return support;
}

/* Of two sides that are equally strong, only the later is blamed, so that there is one finding. */
static struct judgement against_others(const struct comparison *c, uint32_t driver)
{
    struct judgement judgement = {trial_inconclusive(c->trial)};
    uint32_t best_support = 0;
    for (uint32_t i = 0; i < c->count; i++) {
        if (i == driver || c->answers[i].status != ANSWER_RAN)
            continue;
        struct verdict verdict = against_answer(c->trial, &c->answers[i], &c->answers[driver]);
        if (!verdict.kind && verdict.is_conclusive && !judgement.verdict.kind)
            judgement.verdict = verdict;
        if (!verdict.kind)
            continue;
        uint32_t own = support_of(c, driver);
        uint32_t theirs = support_of(c, i);
        if (theirs <= best_support || theirs < own || (theirs == own && i > driver))
            continue;
        best_support = theirs;
        judgement = (struct judgement){verdict, theirs > own ? AGAINST_OTHERS : AGAINST_RIVAL, i};
        append(&judgement.verdict.detail,
               theirs > own ? "; it is the odd one out, against %s and others"
                            : "; %s gives the expected value, and no majority says which is right",
               c->drivers[i].name);
    }
    return judgement;
}

static struct verdict without_results(const struct comparison *c, uint32_t driver)
{
    const struct answer *answer = &c->answers[driver];
    const char *reason = answer->reason.text;
    if (answer_is_failure(answer))
        return (struct verdict){answer_status_name(answer->status), true, answer->reason,
                                answer->reason};
    if (answer->status == ANSWER_REFUSED)
        return inconclusive("the driver refused it");
    if (*reason)
        return inconclusive("it cannot run on %s, because of %s", c->drivers[driver].name, reason);
    if (!c->drivers[driver].can_run)
        return (struct verdict){.is_conclusive = true, .detail = {"it compiles"}};
    return trial_inconclusive(c->trial);
}

/* Where the interpreter has a result, it says all that the specification does: results that it
 * permits may differ from each other. */
struct judgement judge_answer(const struct comparison *c, uint32_t driver)
{
    const struct answer *answer = &c->answers[driver];
    if (answer->status != ANSWER_RAN)
        return (struct judgement){without_results(c, driver)};
    if (c->trial->outcome.ending.status == STATUS_DEFINED) {
        struct judgement judgement = {judge_driver(c->trial, answer_results(answer))};
        if (judgement.verdict.kind)
            name_the_others(c, driver, &judgement.verdict.detail);
        return judgement;
    }
    if (c->original && c->original->answers[driver].status == ANSWER_RAN)
        return (struct judgement){
            against_answer(c->original->trial, &c->original->answers[driver], answer),
            AGAINST_ORIGINAL};
    return against_others(c, driver);
}
