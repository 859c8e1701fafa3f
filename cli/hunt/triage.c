/* From the inputs that an engine saved to findings. An input goes only once it is accounted for. */
#include "cli/hunt/campaign.h"
#include "harnesses/oracles/validator.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define RERUN_INPUT WORK "/rerun.spv"
#define RERUN_LOG WORK "/rerun.log"

enum {
    DETAIL_BYTES = 6000,
    KNOWN_STACKS = 1024
};

/* Naming a stack's frames costs far more than the crash, so each stack is named once. */
static struct known_stack {
    uint64_t hash;
    struct crash crash;
} known_stacks[KNOWN_STACKS];

struct rerun {
    double deadline;
    uint32_t timeout;
    bool is_quick; /* the log gets addresses instead of names */
    bool ran_out_of_time;
    struct crash crash; /* the last run's */
    char *log;
};

static void run_alone(struct rerun *rerun, const void *data, size_t size)
{
    char timeout[32];
    snprintf(timeout, sizeof timeout, "-timeout=%u", rerun->timeout);
    const char *const argv[] = {HARNESS, timeout, "-artifact_prefix=" WORK "/", RERUN_INPUT, NULL};
    const char *const environment[] = {rerun->is_quick ? "ASAN_OPTIONS=symbolize=0" : NULL,
                                       "UBSAN_OPTIONS=symbolize=0", NULL};
    rerun->crash = (struct crash){0};
    rerun->ran_out_of_time |= !write_file(RERUN_INPUT, data, size);
    if (rerun->ran_out_of_time)
        return;
    pid_t process = process_start(argv, environment, RERUN_LOG);
    int status = process_wait(process, rerun->deadline);
    process_end(process, 0);
    rerun->ran_out_of_time = status == PROCESS_RUNNING;
    if (status <= 0)
        return;
    free(rerun->log);
    rerun->log = read_file(RERUN_LOG, MAX_LOG_BYTES, &size);
    rerun->crash = crash_from_log(rerun->log ? rerun->log : "");
    if (!rerun->crash.kind && status > 128) {
        rerun->crash.kind = "crash";
        snprintf(rerun->crash.signature, sizeof rerun->crash.signature, "%s",
                 strsignal(status - 128));
    }
}

struct blame {
    struct rerun rerun;
    const struct crash *crash;
};

static bool crashes_alike(struct blame *blame, const void *data, size_t size)
{
    run_alone(&blame->rerun, data, size);
    return blame->rerun.crash.kind == blame->crash->kind &&
           !strcmp(blame->rerun.crash.signature, blame->crash->signature);
}

static bool fails_alike(const struct test_case *test, void *context)
{
    struct blame *blame = context;
    struct spvmut_bytes marked;
    if (spvmut_write_settings(harness_mutator(), test->module.at,
                              test->module.count * sizeof(uint32_t), &test->settings, &marked))
        return false;
    return crashes_alike(blame, marked.data, marked.size);
}

/* fuzz-val may have crashed on a module that it derived, and only that one crashes spirv-val. */
static void blame_derived_module(struct test_case *test, struct blame *blame)
{
    for (int is_twin = 1; is_twin >= 0; is_twin--) {
        struct test_case derived = (is_twin ? derive_broken_twin : derive_valid_mutant)(test).test;
        if (derived.module.count &&
            crashes_alike(blame, derived.module.at, derived.module.count * sizeof(uint32_t))) {
            test_case_free(test);
            *test = derived;
            return;
        }
        test_case_free(&derived);
    }
}

static bool store_crash(const char *target, struct test_case *test, const struct rerun *rerun)
{
    bool is_opt = !strcmp(target, "opt");
    char *detail = format("%.*s", DETAIL_BYTES, rerun->log ? rerun->log : "");
    struct finding finding = {.kind = rerun->crash.kind,
                              .target = target,
                              .signature = rerun->crash.signature,
                              .detail = detail,
                              .test = test};
    struct blame blame = {{rerun->deadline, rerun->timeout}, &rerun->crash};
    if (is_opt && (!*finding.signature || finding_is_news(FINDINGS, &finding)))
        test_case_blame(test, fails_alike, &blame);
    if (!*finding.signature)
        finding.signature = is_opt ? test_case_last_pass(test) : finding.kind;
    finding.flags = is_opt                   ? test_case_passes(test)
                    : !strcmp(target, "val") ? test->settings.val
                                             : "";
    /* Validating here could crash the hunt itself, so without a marker the version decides. */
    if (!*test->settings.env)
        snprintf(test->settings.env, sizeof test->settings.env, "%s",
                 env_lowest_vulkan(test->module));
    if (!strcmp(target, "val"))
        blame_derived_module(test, &blame);
    bool stored = !blame.rerun.ran_out_of_time && finding_store(FINDINGS, &finding);
    free(blame.rerun.log);
    free(detail);
    return stored;
}

static bool is_stored_already(const char *target, const struct test_case *test,
                              const struct crash *crash)
{
    struct finding finding = {
        .kind = crash->kind, .target = target, .signature = crash->signature, .test = test};
    return !finding_is_news(FINDINGS, &finding);
}

/* Leaves the crash in `rerun`, with names. Returns false if it needs no closer look. */
static bool may_be_news(const char *target, const struct test_case *test, struct rerun *rerun)
{
    size_t size = test->module.count * sizeof(uint32_t);
    rerun->is_quick = true;
    run_alone(rerun, test->module.at, size);
    rerun->is_quick = false;
    if (!rerun->crash.kind || !rerun->crash.stack_hash)
        return true;
    uint64_t hash = rerun->crash.stack_hash;
    struct known_stack *known = &known_stacks[hash % KNOWN_STACKS];
    if (known->hash == hash && is_stored_already(target, test, &known->crash))
        return false;
    run_alone(rerun, test->module.at, size);
    if (rerun->crash.kind)
        *known = (struct known_stack){hash, rerun->crash};
    return true;
}

static bool triage(const struct campaign *campaign, const char *path, double deadline)
{
    const char *target = campaign->target;
    size_t size;
    char *data = read_file(path, SPVMUT_MAX_MODULE_BYTES, &size);
    if (!data)
        return false;
    struct test_case test = test_case_read((uint8_t *)data, size);
    struct rerun rerun = {deadline, campaign->timeout};
    bool is_done = false;
    if (!may_be_news(target, &test, &rerun)) {
        is_done = unlink(path) == 0;
    } else if (rerun.crash.kind) {
        is_done = store_crash(target, &test, &rerun) && unlink(path) == 0;
    } else if (!rerun.ran_out_of_time) {
        char *kept = format(UNCONFIRMED "/%s", strrchr(path, '/') + 1);
        is_done = make_directories(UNCONFIRMED) && rename(path, kept) == 0;
        free(kept);
    }
    test_case_free(&test);
    free(rerun.log);
    free(data);
    return is_done;
}

/* A running engine may still be writing the file. */
static bool is_whole(const struct campaign *campaign, const char *path)
{
    struct stat status;
    return !campaign->process_count ||
           (stat(path, &status) == 0 && status.st_mtime < time(NULL) - 1);
}

size_t triage_crashes(const struct campaign *campaign, double deadline)
{
    glob_t crashes;
    if (glob(campaign->engine->crashes, GLOB_BRACE, NULL, &crashes) != 0)
        return 0;
    size_t waiting = 0;
    for (size_t i = 0; i < crashes.gl_pathc; i++)
        waiting += now() >= deadline || was_interrupted() ||
                   !is_whole(campaign, crashes.gl_pathv[i]) ||
                   !triage(campaign, crashes.gl_pathv[i], deadline);
    globfree(&crashes);
    return waiting;
}
