/* An input goes only once it is accounted for. */
#include "cli/hunt/crashes.h"

#include "harnesses/oracles/validator.h"
#include "mutator/engines/ledger.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <time.h>

/* The second are those that may take the whole timeout. */
#define SAVED_CRASHES "{" CRASHES "/{crash,leak}-*," AFL_OUTPUT "/*/crashes*/id*}"
#define SAVED_HANGS "{" CRASHES "/{timeout,oom}-*," AFL_OUTPUT "/*/hangs*/id*}"
#define SHARE_FOR_HANGS 0.1

enum {
    DETAIL_BYTES = 6000,
    KNOWN_STACKS = 1024,
    BLAME_TIMEOUT_SECONDS = 2,
};

/* Naming a stack's frames costs far more than the crash, so each stack is named once. */
static struct known_stack {
    uint64_t hash;
    struct crash crash;
    char *log;
    size_t least_words; /* of a case that has been blamed */
} known_stacks[KNOWN_STACKS];

struct rerun {
    double deadline;
    uint32_t timeout;
    bool names_frames;
    bool ran_out_of_time;
    struct crash crash; /* the last run's */
    char *log;
};

/* Two processes of a hunt run inputs again. */
struct own_path {
    char text[96];
};

static struct own_path own_path(const char *prefix, const char *suffix)
{
    struct own_path path;
    snprintf(path.text, sizeof path.text, "%s" WORK "/rerun-%d%s", prefix, getpid(), suffix);
    return path;
}

/* What an oracle finds goes to a folder that holds nothing else. */
static void run_alone(struct rerun *rerun, const void *data, size_t size)
{
    char timeout[32];
    snprintf(timeout, sizeof timeout, "-timeout=%u", rerun->timeout);
    struct own_path input = own_path("", ".spv");
    struct own_path log = own_path("", ".log");
    struct own_path findings = own_path(FINDINGS_VARIABLE "=", "");
    const char *const argv[] = {HARNESS, timeout, "-artifact_prefix=" WORK "/", input.text, NULL};
    const char *const environment[] = {findings.text,
                                       LEDGER_VARIABLE,
                                       "TMPDIR=" WORK,
                                       rerun->names_frames ? NULL : "ASAN_OPTIONS=symbolize=0",
                                       "UBSAN_OPTIONS=symbolize=0",
                                       NULL};
    remove_tree(own_path("", "").text);
    rerun->crash = (struct crash){0};
    rerun->ran_out_of_time |= now() >= rerun->deadline || !write_file(input.text, data, size);
    if (rerun->ran_out_of_time)
        return;
    int status =
        process_finish(process_start(argv, environment, log.text), rerun->deadline - now());
    rerun->ran_out_of_time = status == PROCESS_RUNNING;
    if (status <= 0)
        return;
    free(rerun->log);
    rerun->log = read_file(log.text, MAX_LOG_BYTES, &size);
    /* The harness aborts if it cannot store a finding, which is no crash of the target. */
    rerun->ran_out_of_time = rerun->log && strstr(rerun->log, "spirv-mutate: finding: ");
    if (rerun->ran_out_of_time)
        return;
    rerun->crash = crash_from_log(rerun->log ? rerun->log : "");
    if (!rerun->crash.kind && status > 128) {
        rerun->crash.kind = "crash";
        snprintf(rerun->crash.signature, sizeof rerun->crash.signature, "%s",
                 strsignal(status - 128));
    }
}

struct blame {
    struct rerun rerun;
    const struct crash *crash; /* from a log without names */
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

/* NULL if time ran out. The name of a crash with no stack is not kept for the next. */
static struct known_stack *name_stack(const struct test_case *test, const struct rerun *quick)
{
    uint64_t hash = quick->crash.stack_hash;
    struct known_stack *known = &known_stacks[hash % KNOWN_STACKS];
    if (hash && known->hash == hash)
        return known;
    struct rerun named = {quick->deadline, quick->timeout, .names_frames = true};
    if (hash)
        run_alone(&named, test->module.at, test->module.count * sizeof(uint32_t));
    const struct rerun *best = named.crash.kind ? &named : quick;
    free(known->log);
    *known =
        (struct known_stack){named.crash.kind ? hash : 0, best->crash,
                             format("%.*s", DETAIL_BYTES, best->log ? best->log : ""), SIZE_MAX};
    free(named.log);
    return named.ran_out_of_time ? NULL : known;
}

static bool store_crash(const char *target, struct test_case *test, const struct rerun *rerun,
                        uint64_t count)
{
    struct known_stack *known = name_stack(test, rerun);
    if (!known)
        return false;
    bool is_opt = !strcmp(target, "opt");
    struct finding finding = {.kind = known->crash.kind,
                              .target = target,
                              .signature = known->crash.signature,
                              .detail = known->log,
                              .test = test};
    /* A larger case becomes a finding only through reduction, which blames it anyway. */
    bool is_least = test->module.count < known->least_words;
    bool is_hang = !strcmp(finding.kind, "hang");
    struct blame blame = {{rerun->deadline, is_hang ? BLAME_TIMEOUT_SECONDS : rerun->timeout},
                          &rerun->crash};
    if (is_opt && is_least)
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
    bool stored = !blame.rerun.ran_out_of_time && finding_store_case(ARRIVALS, &finding, count);
    if (stored && is_least)
        known->least_words = test->module.count;
    free(blame.rerun.log);
    return stored;
}

/* Moves what the last run's oracles found to the arrivals, and returns whether there was any. */
static bool take_oracle_findings(uint64_t input_hash, bool *has_failed)
{
    glob_t folders;
    if (glob(own_path("", "/*").text, 0, NULL, &folders) != 0)
        return false;
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        char *path = format(ARRIVALS "%s.%016llx", strrchr(folders.gl_pathv[i], '/'),
                            (unsigned long long)input_hash);
        *has_failed |= rename(folders.gl_pathv[i], path) != 0 && errno != ENOTEMPTY;
        free(path);
    }
    globfree(&folders);
    return true;
}

/* A harness that went on after a crash says in the name how many it stands for. 0 for any other. */
static uint64_t count_in_name(const char *path)
{
    const char *plus = !strncmp(path, CRASHES, strlen(CRASHES)) ? strrchr(path, '+') : NULL;
    return plus && !strchr(plus, '.') ? strtoull(plus + 1, NULL, 10) : 0;
}

static bool examine(const struct campaign *campaign, const char *path, double deadline)
{
    size_t size;
    char *data = read_file(path, SPVMUT_MAX_MODULE_BYTES, &size);
    if (!data)
        return false;
    struct test_case test = test_case_read((uint8_t *)data, size);
    struct rerun rerun = {deadline, campaign->timeout};
    run_alone(&rerun, data, size);
    bool has_failed = rerun.ran_out_of_time;
    bool is_found = take_oracle_findings(ledger_hash((uint8_t *)data, size), &has_failed);
    if (rerun.crash.kind)
        has_failed |= !store_crash(campaign->target, &test, &rerun, count_in_name(path));
    if (!has_failed && (is_found || rerun.crash.kind)) {
        has_failed = unlink(path) != 0;
    } else if (!has_failed) {
        char *kept = format(UNCONFIRMED "/%s", strrchr(path, '/') + 1);
        has_failed = !make_directories(UNCONFIRMED) || rename(path, kept) != 0;
        free(kept);
    }
    test_case_free(&test);
    free(rerun.log);
    free(data);
    return !has_failed;
}

/* A running engine may still be writing the file. */
static bool is_whole(const struct campaign *campaign, const char *path)
{
    struct stat status;
    return !campaign->process_count || count_in_name(path) ||
           (stat(path, &status) == 0 && status.st_mtime < time(NULL) - 1);
}

/* Stops starting on more when `spent` has grown past `allowed`. */
static size_t examine_all(const struct campaign *campaign, const char *pattern, double deadline,
                          double *spent, double allowed)
{
    glob_t paths;
    if (glob(pattern, GLOB_BRACE, NULL, &paths) != 0)
        return 0;
    size_t waiting = 0;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        double start = now();
        if (start >= deadline || *spent > allowed || was_interrupted() ||
            !is_whole(campaign, paths.gl_pathv[i])) {
            waiting++;
            continue;
        }
        waiting += !examine(campaign, paths.gl_pathv[i], deadline);
        *spent += now() - start;
    }
    globfree(&paths);
    return waiting;
}

size_t examine_crashes(const struct campaign *campaign, double deadline)
{
    static double on_hangs;
    double allowed = SHARE_FOR_HANGS * (now() - campaign->start);
    size_t waiting = examine_all(campaign, SAVED_CRASHES, deadline, &(double){0}, deadline);
    return waiting + examine_all(campaign, SAVED_HANGS, deadline, &on_hangs,
                                 campaign->process_count ? allowed : deadline);
}

enum confirmation confirm_finding(const struct campaign *campaign, const char *folder,
                                  double deadline)
{
    char *path = format("%s/module.spv", folder);
    size_t size = 0;
    char *data = read_file(path, SPVMUT_MAX_MODULE_BYTES, &size);
    struct rerun rerun = {deadline, campaign->timeout};
    run_alone(&rerun, data ? data : "", size);
    free(rerun.log);
    free(data);
    free(path);
    return count_files(own_path("", "").text) ? CONFIRMED
           : rerun.ran_out_of_time            ? OUT_OF_TIME
                                              : NOT_CONFIRMED;
}
