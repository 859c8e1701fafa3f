#include "harnesses/oracles/verdict.h"

#include <stdarg.h>
#include <stdio.h>

struct verdict inconclusive(const char *pattern, ...)
{
    struct verdict verdict = {0};
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(verdict.detail.text, sizeof verdict.detail.text, pattern, arguments);
    va_end(arguments);
    return verdict;
}

struct verdict trial_inconclusive(const struct trial *trial)
{
    struct ending ending = trial->outcome.ending;
    return inconclusive("%s: %s", status_name(ending.status),
                        describe_ending(&trial->program, ending).text);
}

struct verdict verdict_on(const struct trial *trial, struct difference difference)
{
    static const char *const symptoms[] = {
        [DIFFERENCE_VALUE] = "a value differs",
        [DIFFERENCE_UNDEFINED_VALUE] = "a value becomes undefined",
        [DIFFERENCE_UNDEFINED_BEHAVIOUR] = "the behaviour becomes undefined",
        [DIFFERENCE_DISCARD] = "a fragment's discard differs",
    };
    struct verdict verdict = {.is_conclusive = true};
    if (!difference.kind)
        return verdict;
    verdict.kind = "wrong-value";
    verdict.writer = difference.writer;
    verdict.set = trial->launch.set;
    snprintf(verdict.symptom.text, sizeof verdict.symptom.text, "%s", symptoms[difference.kind]);
    snprintf(verdict.detail.text, sizeof verdict.detail.text,
             "%s (entry point %.64s, input set %u)", difference.how.text,
             trial->program.entry_point, trial->launch.set.number);
    return verdict;
}
