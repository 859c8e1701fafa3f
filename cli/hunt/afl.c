/* AFL++, with one main instance and a secondary for each further job. */
#include "cli/hunt/campaign.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define OUTPUT "afl"

enum {
    MAX_STATS_BYTES = 1 << 16
};

static void start(struct campaign *campaign, uint32_t seconds)
{
    const char *const environment[] = {
        "AFL_CUSTOM_MUTATOR_LIBRARY=./" AFL_PLUGIN,
        "AFL_CUSTOM_MUTATOR_ONLY=1",
        "AFL_AUTORESUME=1",
        "AFL_NO_UI=1",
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
    for (uint32_t job = 0; job < campaign->jobs; job++) {
        char *name = format("job%u", job);
        char *timeout = format("%u000", campaign->timeout);
        char *log = engine_log(job);
        const char *const argv[] = {
            "afl-fuzz", job ? "-S" : "-M", name, "-i",        CORPUS, "-o", OUTPUT,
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

static uint64_t read_statistic(const char *stats, const char *name)
{
    const char *line = stats ? strstr(stats, name) : NULL;
    return line && strchr(line, ':') ? strtoull(strchr(line, ':') + 1, NULL, 10) : 0;
}

static void read_progress(const struct campaign *campaign, uint64_t *runs, uint64_t *corpus)
{
    for (uint32_t job = 0; job < campaign->jobs; job++) {
        char *path = format(OUTPUT "/job%u/fuzzer_stats", job);
        size_t size;
        char *stats = read_file(path, MAX_STATS_BYTES, &size);
        *runs += read_statistic(stats, "\nexecs_done ");
        if (job == 0)
            *corpus = read_statistic(stats, "\ncorpus_count ");
        free(stats);
        free(path);
    }
}

const struct engine afl_engine = {"afl", OUTPUT "/*/{crashes,hangs}*/id*", start, stop,
                                  read_progress};
