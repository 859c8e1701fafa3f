#include "cli/device.h"
#include "cli/optimize.h"
#include "cli/subject.h"
#include "harnesses/drivers/examination.h"
#include "harnesses/oracles/optimizer.h"
#include "harnesses/oracles/validator.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    CHECKED_SETS = 16 * INPUT_SETS
};

static const char *flags, *spirv_opt, *devices;
static int checks_validator;

static const struct poptOption table[] = {
    {"opt", 0, POPT_ARG_STRING, &flags, 0, "the spirv-opt flags (the marker's, or -O)", "FLAGS"},
    {"spirv-opt", 0, POPT_ARG_STRING, &spirv_opt, 0,
     "a program to use instead of the linked optimizer", "PATH"},
    {"on", 0, POPT_ARG_STRING, &devices, 0,
     "check these drivers; the optimizer too only with an option above", "DRIVER,..."},
    {"val", 0, POPT_ARG_NONE, &checks_validator, 0,
     "check the validator, disassembler and assembler instead", NULL},
    SUBJECT_OPTIONS,
    POPT_AUTOHELP POPT_TABLEEND,
};

struct check {
    const struct subject *subject;
    struct verdict verdict;
};

static struct verdict judge_optimizer(const struct subject *subject, const struct test_case *test)
{
    struct words output;
    struct verdict verdict = optimize_apart(test, spirv_opt, &output);
    if (!output.at)
        return verdict;
    verdict = judge_validity(test, output);
    if (!verdict.kind)
        verdict = judge_values(
            test, output,
            (struct effort){subject->options, subject->set, subject->has_set ? 1 : CHECKED_SETS});
    free(output.at);
    return verdict;
}

static bool goes_wrong(const struct test_case *test, void *context)
{
    struct check *check = context;
    struct verdict verdict = judge_optimizer(check->subject, test);
    if (verdict.kind)
        check->verdict = verdict;
    return verdict.kind;
}

static int print_verdict(const char *target, const struct verdict *verdict)
{
    const char *detail = verdict->detail.text;
    printf("%s: %s%s%s\n", target,
           verdict->kind            ? verdict->kind
           : verdict->is_conclusive ? "nothing found"
                                    : "inconclusive",
           *detail ? ": " : "", detail);
    return verdict->kind ? EXIT_FINDING : verdict->is_conclusive ? EXIT_CLEAN : EXIT_INCONCLUSIVE;
}

static int check_optimizer(struct subject *subject)
{
    struct test_case *test = &subject->test;
    if (flags)
        set_flags(test->settings.opt, sizeof test->settings.opt, "--opt", flags);
    if (!spirv_opt)
        check_passes(test_case_passes(test));
    struct check check = {subject, judge_optimizer(subject, test)};
    if (check.verdict.kind)
        test_case_blame(test, goes_wrong, &check);
    int status = print_verdict("spirv-opt", &check.verdict);
    printf("flags: --target-env=%s ", test->settings.env);
    for (const char *at = test_case_passes(test); *at; at++)
        putchar(*at == ',' ? ' ' : *at);
    putchar('\n');
    return status;
}

static int check_validator(const char *path)
{
    struct input input = read_bytes(path);
    struct test_case test = test_case_read(input.data, input.size);
    struct message rule;
    struct verdict verdict = {.is_conclusive = true};
    if (!validator_input_is_broken(test.module, &rule)) {
        struct subject subject = read_subject(path, input);
        verdict = judge_round_trip(subject.test.module);
        subject_free(&subject);
    } else {
        if (test_case_validate(&test))
            verdict = *rule.text ? verdict_invalid_accepted(rule.text)
                                 : inconclusive("later steps may have undone its break");
        free(input.data);
    }
    test_case_free(&test);
    return print_verdict("spirv-val", &verdict);
}

static int worse(int a, int b)
{
    static const int badness[] = {
        [EXIT_INCONCLUSIVE] = 1, [EXIT_BAD_INPUT] = 2, [EXIT_FINDING] = 3};
    return badness[b & 3] > badness[a & 3] ? b : a;
}

/* A finding is kept, else the last verdict that is conclusive, else the first. */
static void keep_verdict(void *context, const struct comparison *comparison, uint32_t driver,
                         const struct verdict *verdict, const struct finding *finding)
{
    struct verdict *kept = (struct verdict *)context + driver;
    const struct answer *answer = &comparison->answers[driver];
    if (verdict->is_conclusive || (!kept->is_conclusive && !*kept->detail.text))
        *kept = *verdict;
    if (finding && comparison->original)
        snprintf(kept->detail.text, sizeof kept->detail.text, "in its %s, %.450s",
                 comparison->derivation, verdict->detail.text);
    if (answer_is_failure(answer))
        print_failure(comparison->drivers[driver].name, answer);
}

static int check_drivers(const struct subject *subject, const char *names)
{
    struct panel *panel = open_drivers(names);
    struct verdict verdicts[MAX_WORKERS] = {0};
    struct examination examination = {.panel = panel,
                                      .test = &subject->test,
                                      .options = subject->options,
                                      .first = subject->set,
                                      .sets = subject->has_set ? 1 : INPUT_SETS,
                                      .derivations = (1U << DERIVATIONS) - 1,
                                      .tell = keep_verdict,
                                      .context = verdicts};
    examination.options.fuel = subject_fuel(DRIVER_FUEL);
    examine(&examination);
    int status = EXIT_CLEAN;
    foreach_driver (i, panel_all(panel))
        status = worse(status, print_verdict(panel->drivers[i].name, &verdicts[i]));
    panel_close(panel);
    return status;
}

/* In the list, "interpreter" stands for the optimizer's check. */
static bool take_interpreter(json_t *names)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (!strcmp(json_string_value(json_array_get(names, i)), "interpreter"))
            return !json_array_remove(names, i);
    return false;
}

int command_check(int argc, const char **argv)
{
    char *path = parse_arguments(argc, argv, table, "FILE [OPTION...]");
    if (checks_validator) {
        int status = check_validator(path);
        free(path);
        return status;
    }
    struct subject subject = read_subject(path, read_bytes(path));
    json_t *names = driver_names_split(devices ? devices : "");
    if (devices && !json_array_size(names))
        refuse("--on needs a driver's name (spirv-mutate drivers lists them)");
    bool checks_optimizer = take_interpreter(names) || !devices || flags || spirv_opt;
    int status = checks_optimizer ? check_optimizer(&subject) : EXIT_CLEAN;
    char *list = driver_names_join(names);
    if (*list)
        status = worse(status, check_drivers(&subject, list));
    free(list);
    json_decref(names);
    subject_free(&subject);
    free(path);
    return status;
}
