/* libFuzzer in fork mode, which goes on past crashes. */
#include "cli/hunt/campaign.h"

#include <stdlib.h>
#include <string.h>

static void start(struct campaign *campaign, uint32_t seconds)
{
    char *jobs = format("-fork=%u", campaign->jobs);
    char *time = format("-max_total_time=%u", seconds);
    char *timeout = format("-timeout=%u", campaign->timeout);
    char *log = engine_log(0);
    /* That schedule searches a list for each feature of each run. With the tens of thousands that
     * an instrumented driver gives, it takes longer than the driver. */
    const char *schedule = strcmp(campaign->target, "vulkan") ? "-entropic=1" : "-entropic=0";
    const char *const argv[] = {
        HARNESS,          jobs,    time,     "-ignore_crashes=1", "-ignore_timeouts=1",
        "-ignore_ooms=1", timeout, schedule, "-max_len=1048576",  "-artifact_prefix=" CRASHES "/",
        CORPUS,           NULL};
    /* Stack traces are for triage; here they would only cost time. */
    const char *const environment[] = {"TMPDIR=" WORK, "ASAN_OPTIONS=symbolize=0",
                                       "UBSAN_OPTIONS=symbolize=0", NULL};
    campaign->processes[campaign->process_count++] = process_start(argv, environment, log);
    free(log);
    free(timeout);
    free(time);
    free(jobs);
}

/* libFuzzer looks at the time only between jobs. A job ends early, with its corpus merged, when
 * it sees this file; a signal would lose that corpus. */
static void stop(const struct campaign *campaign)
{
    char *path = format(WORK "/libFuzzerTemp.FuzzWithFork%d.dir/STOP", campaign->processes[0]);
    write_file(path, "stop", strlen("stop"));
    free(path);
}

const struct engine libfuzzer_engine = {"libfuzzer", start, stop, CORPUS};
