/* AFL++, with one main instance and a secondary for each further job. */
#include "cli/hunt/campaign.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define EMPTY_CORPUS WORK "/empty-corpus"

/* AFL++ wants one input at least. The mutator makes new modules from one that is none. */
static const char *seed_folder(void)
{
    if (count_files(CORPUS))
        return CORPUS;
    make_directories(EMPTY_CORPUS);
    write_output(EMPTY_CORPUS "/none", (struct spvmut_bytes){(const uint8_t *)"none", 4});
    return EMPTY_CORPUS;
}

static void start(struct campaign *campaign, uint32_t seconds)
{
    const char *const environment[] = {
        "AFL_CUSTOM_MUTATOR_LIBRARY=./" AFL_PLUGIN,
        "AFL_CUSTOM_MUTATOR_ONLY=1",
        "AFL_AUTORESUME=1",
        "AFL_NO_UI=1",
        "TMPDIR=" WORK,
        /* These keep it from refusing a machine that is not tuned for it. */
        "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1",
        "AFL_NO_AFFINITY=1",
        "AFL_SKIP_CPUFREQ=1",
        /* It refuses most sanitizer options, and sets its own where there are none. */
        "ASAN_OPTIONS",
        "LSAN_OPTIONS",
        "MSAN_OPTIONS",
        NULL,
    };
    const char *seeds = seed_folder();
    for (uint32_t job = 0; job < campaign->jobs; job++) {
        char *name = format("job%u", job);
        char *timeout = format("%u000", campaign->timeout);
        char *log = engine_log(job);
        const char *const argv[] = {
            "afl-fuzz", job ? "-S" : "-M", name, "-i",        seeds, "-o", AFL_OUTPUT,
            "-t",       timeout,           "--", AFL_HARNESS, NULL};
        campaign->processes[campaign->process_count++] = process_start(argv, environment, log);
        free(log);
        free(timeout);
        free(name);
    }
}

static void stop(const struct campaign *campaign)
{
    for (uint32_t i = 0; i < campaign->process_count; i++)
        kill(campaign->processes[i], SIGINT);
}

const struct engine afl_engine = {"afl", start, stop, AFL_OUTPUT "/job0/queue"};
