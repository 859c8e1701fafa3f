#include "cli/target.h"

#include "harnesses/crash_log.h"
#include "harnesses/oracles/tool.h"
#include "harnesses/oracles/validator.h"
#include "harnesses/support/clock.h"
#include "harnesses/support/files.h"

#include <stdio.h>

struct asking {
    const struct target *target;
    const struct question *question;
    struct test_case test;
    struct effort effort;
    struct tool tool;
    struct tool_result ran;
    struct sighting *sighting;
};

double question_seconds(const struct question *question)
{
    return question->seconds > 0
               ? question->seconds
               : seconds_before_hang(strtod(TIMEOUT_SECONDS, NULL), question->test.module.count);
}

static struct verdict misuse(struct asking *a, struct verdict verdict)
{
    a->sighting->is_misuse = true;
    return verdict;
}

/* The flags in a module's marker are someone else's, and must not name files or other options. */
static bool is_pass(const char *flag)
{
    return !strcmp(flag, "-O") || !strcmp(flag, "-Os") || (!strncmp(flag, "--", 2) && flag[2]);
}

static struct verdict run_spirv_opt(struct asking *a)
{
    char *flags = format("--target-env=%s,%s", a->test.settings.env, a->test.passes);
    const char *words[sizeof a->question->passes.text] = {a->target->spirv_opt, "{in}"};
    size_t count = 2;
    const char *other = NULL;
    for (char *rest = flags, *flag; (flag = strtok_r(rest, ",", &rest)); words[count++] = flag)
        other = is_pass(flag) ? other : flag;
    words[count++] = "-o";
    words[count++] = "{out}";
    if (other)
        a->ran.verdict = misuse(a, inconclusive("'%s' is no pass of spirv-opt", other));
    else
        tool_run_words(&a->tool, words, a->test.module, &a->ran);
    free(flags);
    if (strstr(a->ran.log, "Unknown flag") || strstr(a->ran.log, "not a valid flag"))
        return misuse(
            a, inconclusive("--spirv-opt: %.*s", (int)strcspn(a->ran.log, "\n"), a->ran.log));
    a->ran.verdict.is_conclusive = false;
    return a->ran.verdict;
}

static struct verdict ask_optimizer(struct asking *a)
{
    struct verdict verdict = inconclusive("the optimizer wrote no module");
    if (a->target->spirv_opt) {
        verdict = run_spirv_opt(a);
    } else {
        a->sighting->hangs_at = now() + a->tool.seconds;
        optimize(a->test.module, a->test.settings.env, a->test.passes, &a->ran.output);
        a->sighting->hangs_at = 0;
    }
    if (!a->ran.output.at)
        return verdict;
    verdict = judge_validity(&a->test, a->ran.output);
    return verdict.kind ? verdict : judge_values(&a->test, a->ran.output, a->effort);
}

static struct verdict ask_command(struct asking *a)
{
    return judge_tool(&a->tool, &a->test, a->effort, &a->ran);
}

/* As for spirv-reduce, the file is its last argument, and status 0 says that it is interesting. */
static struct verdict ask_script(struct asking *a)
{
    const char *words[] = {a->target->script, "{in}", NULL};
    tool_run_words(&a->tool, words, a->test.module, &a->ran);
    if (a->ran.status == TOOL_NOT_STARTED)
        return a->ran.verdict;
    return (struct verdict){.kind = a->ran.status ? NULL : "interesting", .is_conclusive = true};
}

static struct verdict ask_validator(struct asking *a)
{
    struct test_case *test = &a->test;
    struct message why;
    struct message rule;
    a->sighting->hangs_at = now() + a->tool.seconds;
    if (*test->settings.val)
        validate(test->module, *test->settings.env ? test->settings.env : "spv1.6",
                 test->settings.val, &why);
    bool is_accepted = test_case_explain_validity(test, &why);
    if (validator_input_is_broken(test->module, &rule))
        return !is_accepted ? (struct verdict){.is_conclusive = true}
               : *rule.text ? verdict_invalid_accepted(rule.text)
                            : inconclusive("later steps may have undone its break");
    if (is_accepted)
        return judge_round_trip(test->module);
    if (!a->target->presumes_valid)
        return misuse(a, inconclusive("it is not valid (%.450s)", why.text));
    struct verdict verdict = {"valid-refused", true, why, why};
    strip_numbers(verdict.symptom.text);
    return verdict;
}

struct examination target_examination(const struct target *target, const struct question *question,
                                      struct panel *panel)
{
    struct examination examination = {.panel = panel,
                                      .test = &question->test,
                                      .options = target->options,
                                      .first = question->set,
                                      .sets = question->sets > 1 ? INPUT_SETS : 1,
                                      .derivations =
                                          question->derives ? (1U << DERIVATIONS) - 1 : 0};
    return examination;
}

static void leave_evidence(const char *folder, const struct finding *finding)
{
    char *path = format("%s/variant.spv", folder);
    if (finding->variant.at)
        write_file(path, finding->variant.at, finding->variant.count * sizeof(uint32_t));
    finding->attach(folder, finding);
    free(path);
}

static void keep_finding(void *context, const struct comparison *comparison, uint32_t driver,
                         const struct verdict *verdict, const struct finding *finding)
{
    struct asking *a = context;
    struct sighting *sighting = a->sighting;
    if (!finding || sighting->verdict.kind ||
        (a->target->driver && strcmp(a->target->driver, finding->driver) != 0))
        return;
    sighting->verdict = *verdict;
    sighting->verdict.set = comparison->trial->launch.set;
    snprintf(sighting->verdict.symptom.text, sizeof verdict->symptom.text, "%s",
             finding->signature);
    snprintf(sighting->driver, sizeof sighting->driver, "%s", finding->driver);
    if (answer_is_failure(&comparison->answers[driver]))
        snprintf(sighting->log, sizeof sighting->log, "%s", finding->detail);
    if (a->target->folder_for_evidence)
        leave_evidence(a->target->folder_for_evidence, finding);
}

static struct verdict ask_drivers(struct asking *a)
{
    static struct panel *panel; /* a process serves one target */
    struct message why;
    if (!panel && !(panel = panel_open(a->target->on, &why)))
        return misuse(a, inconclusive("%s", why.text));
    struct examination examination = target_examination(a->target, a->question, panel);
    examination.tell = keep_finding;
    examination.context = a;
    examine(&examination);
    return a->sighting->verdict;
}

static enum definedness find_definedness(struct asking *a)
{
    static struct trial trial;
    struct sighting *sighting = a->sighting;
    struct trial_options options = a->effort.options;
    options.on_device = options.program.on_device = a->target->kind == TARGET_DRIVERS;
    trial_start(&trial, a->test.module, options);
    (a->question->sets > 1 ? trial_find_defined : trial_run)(&trial, a->effort.first);
    enum status status = trial.outcome.ending.status;
    sighting->defined_set = trial.launch.set;
    sighting->fuel_used = trial.outcome.fuel_used + trial.launch.fuel_used;
    return status == STATUS_DEFINED                                        ? DEFINEDNESS_PROVED
           : status == STATUS_RACE || status == STATUS_UNDEFINED_BEHAVIOUR ? DEFINEDNESS_NONE
                                                                           : DEFINEDNESS_UNKNOWN;
}

static struct verdict ask(struct asking *a)
{
    static struct verdict (*const askers[])(struct asking *) = {
        [TARGET_OPTIMIZER] = ask_optimizer,
        [TARGET_DRIVERS] = ask_drivers,
        [TARGET_COMMAND] = ask_command,
        [TARGET_SCRIPT] = ask_script,
    };
    if (a->target->kind == TARGET_VALIDATOR)
        return ask_validator(a);
    struct message why;
    a->sighting->hangs_at = now() + a->tool.seconds;
    if (!test_case_explain_validity(&a->test, &why))
        return misuse(a, inconclusive("it is not valid (%.450s)", why.text));
    a->sighting->hangs_at = 0;
    if (a->question->least)
        a->sighting->definedness = find_definedness(a);
    if (a->sighting->definedness < a->question->least)
        return inconclusive("it is not defined");
    return askers[a->target->kind](a);
}

struct words target_ask(const struct target *target, const struct question *question,
                        const char *folder, struct sighting *sighting)
{
    struct asking a = {target,
                       question,
                       question->test,
                       {target->options, question->set, question->sets},
                       {target->command, target->then, folder, question_seconds(question)},
                       .sighting = sighting};
    a.test.passes = question->passes.text;
    if (question->fuel)
        a.effort.options.fuel = question->fuel;
    sighting->verdict = ask(&a);
    sighting->hangs_at = 0;
    sighting->is_misuse |= a.ran.status == TOOL_NOT_STARTED;
    size_t length = strlen(a.ran.log);
    if (a.ran.verdict.kind)
        snprintf(sighting->log, sizeof sighting->log, "%s",
                 a.ran.log +
                     (length < sizeof sighting->log ? 0 : length - sizeof sighting->log + 1));
    return a.ran.output;
}
