#include "cli/hunt/campaign.h"
#include "cli/hunt/drivers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    PROGRESS_SECONDS = 10,
    LOG_TAIL_BYTES = 1200
};

static const char *target, *seconds, *folder, *engine = "libfuzzer", *jobs = "1";
static const char *drivers;

static const struct poptOption table[] = {
    {"target", 0, POPT_ARG_STRING, &target, 0, "opt, val or vulkan", "TARGET"},
    {"time", 0, POPT_ARG_STRING, &seconds, 0, "how long the whole hunt takes", "SECONDS"},
    {"out", 0, POPT_ARG_STRING, &folder, 0, "the folder for the corpus and findings", "DIR"},
    {"engine", 0, POPT_ARG_STRING, &engine, 0, "libfuzzer (the default) or afl", "ENGINE"},
    {"jobs", 0, POPT_ARG_STRING, &jobs, 0, "how many processes fuzz (default 1)", "N"},
    {"on", 0, POPT_ARG_STRING, &drivers, 0,
     "for vulkan (default: every configuration, or else every device)", "DRIVER,..."},
    POPT_AUTOHELP POPT_TABLEEND,
};

static struct campaign read_options(void)
{
    if (!target || !seconds || !folder)
        refuse("hunt needs --target, --time and --out (see spirv-mutate hunt --help)");
    if (strcmp(target, "opt") != 0 && strcmp(target, "val") != 0 && strcmp(target, "vulkan") != 0)
        refuse("--target takes opt, val or vulkan, not '%s'", target);
    if (drivers && strcmp(target, "vulkan") != 0)
        refuse("--on needs --target vulkan");
    struct campaign campaign = {
        .timeout = (uint32_t)strtoul(TIMEOUT_SECONDS, NULL, 10),
        .target = target,
        .engine = !strcmp(engine, afl_engine.name) ? &afl_engine : &libfuzzer_engine,
        .jobs = (uint32_t)parse_number("--jobs", jobs, 1, MAX_JOBS),
    };
    if (strcmp(engine, campaign.engine->name) != 0)
        refuse("--engine takes libfuzzer or afl, not '%s'", engine);

    /* A target's time grows faster than a module does. The user's bounds come last, and win. */
    const char *users = getenv("SPVMUT_BUDGET");
    char *budget = format("bytes=16384,%s", users ? users : "");
    setenv("SPVMUT_BUDGET", budget, 1);
    free(budget);

    if (!strcmp(target, "val"))
        setenv("SPVMUT_LEVEL", "near-valid", 0);

    /* The engine would only restart its workers for ever over a wrong variable. */
    struct message report;
    spvmut_destroy(open_mutator(spvmut_options_from_environment(), &report));
    const char *profile = getenv("SPVMUT_PROFILE");
    struct stat file;
    if (profile && stat(profile, &file) == 0 && S_ISREG(file.st_mode))
        keep_in_reach("SPVMUT_PROFILE", profile);
    return campaign;
}

static void print_log_tail(const char *path)
{
    size_t size;
    char *log = read_file(path, MAX_LOG_BYTES, &size);
    fputs(log ? log + (size > LOG_TAIL_BYTES ? size - LOG_TAIL_BYTES : 0) : "", stderr);
    free(log);
}

/* A harness that cannot run, for want of a driver say, fails even on an empty input. */
static void check_harness(double deadline)
{
    const char *const argv[] = {HARNESS, WORK "/empty", NULL};
    write_output(argv[1], (struct spvmut_bytes){(const uint8_t *)"", 0});
    pid_t process = process_start(argv, (const char *const[]){NULL}, WORK "/check.log");
    int status = process_wait(process, deadline);
    process_end(process, 0);
    if (status > 0) {
        print_log_tail(WORK "/check.log");
        refuse("fuzz-%s cannot run", target);
    }
}

static size_t print_progress(const struct campaign *campaign, double start)
{
    uint64_t runs = 0;
    uint64_t corpus = 0;
    campaign->engine->read_progress(campaign, &runs, &corpus);
    size_t findings = summarize_findings(folder, false);
    printf("%.0f s: %" PRIu64 " runs, %" PRIu64 " modules in the corpus, %zu distinct findings\n",
           now() - start, runs, corpus, findings);
    fflush(stdout);
    return findings;
}

/* Returns false if one of the engine's processes failed. */
static bool watch_engine(struct campaign *campaign, double start, double end)
{
    double next_progress = start + PROGRESS_SECONDS;
    while (now() < end && !was_interrupted()) {
        double pause = now() + 0.25;
        for (uint32_t i = 0; i < campaign->process_count; i++) {
            if (process_wait(campaign->processes[i], pause < end ? pause : end) == PROCESS_RUNNING)
                continue;
            if (now() > end - 1)
                return true;
            char *log = engine_log(i);
            print_log_tail(log);
            fprintf(stderr, "spirv-mutate: the engine stopped early (see %s/%s)\n", folder, log);
            free(log);
            return false;
        }
        triage_crashes(campaign, end);
        if (now() >= next_progress && now() < end) {
            print_progress(campaign, start);
            next_progress = now() + PROGRESS_SECONDS;
        }
    }
    return true;
}

int command_hunt(int argc, const char **argv)
{
    double start = now();
    parse_arguments(argc, argv, table, NULL);
    struct campaign campaign = read_options();
    double time = (double)parse_number("--time", seconds, 3, INT32_MAX);
    struct panel *panel = strcmp(target, "vulkan") ? NULL : prepare_drivers(&campaign, drivers);
    prepare_folder(&campaign, folder);
    setenv(FINDINGS_VARIABLE, FINDINGS, 1);
    catch_interrupts();

    /* The last moments are for the engine to stop, and for the crashes that are still waiting. */
    double closing = time < 30 ? 1 : 3;
    double end = start + time - closing;
    check_harness(end);
    if (panel)
        start_driver_statistics(panel);
    printf("Hunting in %s with %s for %.0f s.\n", target, engine, time);
    fflush(stdout);
    campaign.engine->start(&campaign, (uint32_t)(time - closing));
    bool engine_ran = watch_engine(&campaign, start, end);
    campaign.engine->stop(&campaign);
    for (double grace = now() + closing / 2; campaign.process_count;)
        process_end(campaign.processes[--campaign.process_count], grace);
    size_t waiting = triage_crashes(&campaign, start + time - 0.1);
    remove_tree(WORK);

    size_t findings = print_progress(&campaign, start);
    summarize_findings(folder, true);
    if (panel)
        print_driver_statistics(panel);
    panel_close(panel);
    if (waiting)
        printf("%zu saved inputs still wait to be examined; the same command takes them up.\n",
               waiting);
    if (findings)
        return EXIT_FINDING;
    return !engine_ran ? EXIT_BAD_INPUT : waiting ? EXIT_INCONCLUSIVE : EXIT_CLEAN;
}
