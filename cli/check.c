#include "cli/device.h"
#include "cli/inquiry.h"
#include "cli/reduce/reduction.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    BISECT_SKIP = 125,
    BISECT_ABORT = 128,
};

static int bisects;

static const struct poptOption table[] = {
    {"bisect", 0, POPT_ARG_NONE, &bisects, 0, "exit as `git bisect run` expects", NULL},
    INQUIRY_OPTIONS,
    POPT_AUTOHELP POPT_TABLEEND,
};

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

static int check_target(const char *path, struct target target, const struct question *question)
{
    static const char *const names[] = {[TARGET_OPTIMIZER] = "spirv-opt",
                                        [TARGET_VALIDATOR] = "spirv-val",
                                        [TARGET_COMMAND] = "command"};
    struct reduction r;
    bool shows = reduction_start(&r, target, question, 0);
    /* At some commits, a tool does not build or lacks a flag. */
    if (r.sighting.is_misuse && !bisects)
        refuse("%s: %s", path, r.sighting.verdict.detail.text);
    if (shows && !bisects)
        reduction_blame(&r);
    int status = print_verdict(names[target.kind], &r.sighting.verdict);
    if (target.kind == TARGET_OPTIMIZER)
        print_flags(&r.question);
    reduction_free(&r);
    return status;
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

static int check_drivers(const struct inquiry *inquiry)
{
    struct panel *panel = open_drivers(inquiry->target.on);
    struct verdict verdicts[MAX_WORKERS] = {0};
    struct examination examination =
        target_examination(&inquiry->target, &inquiry->question, panel);
    examination.tell = keep_verdict;
    examination.context = verdicts;
    examine(&examination);
    int status = EXIT_CLEAN;
    foreach_driver (i, panel_all(panel))
        status = worse(status, print_verdict(panel->drivers[i].name, &verdicts[i]));
    panel_close(panel);
    return status;
}

static int check(int argc, const char **argv)
{
    char *path = parse_arguments(argc, argv, table, "FILE|FINDING [OPTION...]");
    struct inquiry inquiry = inquiry_read(path, NULL);
    struct target target = inquiry.target;
    bool has_drivers = target.kind == TARGET_DRIVERS;
    if (has_drivers) {
        target.kind = TARGET_OPTIMIZER;
        target.options = inquiry.subject.options;
    }
    int status = EXIT_CLEAN;
    if (!has_drivers || inquiry.also_optimizer)
        status = check_target(path, target, &inquiry.question);
    if (has_drivers)
        status = worse(status, check_drivers(&inquiry));
    inquiry_free(&inquiry);
    free(path);
    return status;
}

/* To git, the status of bad usage means a bad commit. So a child checks, however that ends. */
static int check_for_bisect(int argc, const char **argv)
{
    static const int statuses[] = {
        [EXIT_FINDING] = 1, [EXIT_BAD_INPUT] = BISECT_ABORT, [EXIT_INCONCLUSIVE] = BISECT_SKIP};
    pid_t process = fork();
    if (!process)
        end_command((enum exit_status)check(argc, argv));
    int status;
    bool has_ended = process > 0 && waitpid(process, &status, 0) == process && WIFEXITED(status);
    return has_ended && WEXITSTATUS(status) <= EXIT_INCONCLUSIVE ? statuses[WEXITSTATUS(status)]
                                                                 : BISECT_ABORT;
}

int command_check(int argc, const char **argv)
{
    for (int i = 1; i < argc; i++)
        if (!strcmp(argv[i], "--bisect"))
            return check_for_bisect(argc, argv);
    return check(argc, argv);
}
