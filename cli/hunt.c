#include "cli/hunt/crashes.h"
#include "cli/hunt/drivers.h"
#include "cli/hunt/finisher.h"
#include "cli/hunt/options.h"
#include "cli/hunt/progress.h"
#include "harnesses/recovery.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A target's time grows faster than a module does. */
#define BUDGET "bytes=8192"

enum {
    TICK_MICROSECONDS = 50000
};

static struct campaign_options given;
static const char *engine = "libfuzzer", *seeds;

static const struct poptOption table[] = {
    CAMPAIGN_OPTIONS(given),
    {"engine", 0, POPT_ARG_STRING, &engine, 0, "libfuzzer (the default) or afl", "ENGINE"},
    {"seeds", 0, POPT_ARG_STRING, &seeds, 0,
     "start from the modules in this folder, not the built-in ones", "DIR"},
    POPT_AUTOHELP POPT_TABLEEND,
};

static const struct engine *choose_engine(void)
{
    const struct engine *chosen =
        !strcmp(engine, afl_engine.name) ? &afl_engine : &libfuzzer_engine;
    if (strcmp(engine, chosen->name) != 0)
        refuse("--engine takes libfuzzer or afl, not '%s'", engine);
    return chosen;
}

static void prepare_mutator(void)
{
    /* The user's bounds come last, and win. */
    const char *users = getenv("SPVMUT_BUDGET");
    char *budget = format(BUDGET ",%s", users ? users : "");
    setenv("SPVMUT_BUDGET", budget, 1);
    free(budget);

    if (given.target && !strcmp(given.target, "val"))
        setenv("SPVMUT_LEVEL", "near-valid", 0);

    /* The engine would only restart its workers for ever over a wrong variable. */
    struct message report;
    spvmut_destroy(open_mutator(spvmut_options_from_environment(), &report));
    const char *profile = getenv("SPVMUT_PROFILE");
    struct stat file;
    if (profile && stat(profile, &file) == 0 && S_ISREG(file.st_mode))
        keep_in_reach("SPVMUT_PROFILE", profile);
}

/* A path that holds in the hunt's folder too. */
static char *find_seeds(void)
{
    if (!seeds) {
        char *own = installed_path("share/spirv-mutate/seeds");
        if (!count_files(own))
            refuse("%s holds no seeds (build again)", own);
        return own;
    }
    char *inside = format("%s/.", seeds);
    char *whole = access(inside, R_OK) == 0 ? realpath(seeds, NULL) : NULL;
    if (!whole)
        refuse("%s: cannot read it as a folder of seeds (%s)", seeds, strerror(errno));
    free(inside);
    return whole;
}

/* Apart, since one hang takes many seconds to confirm. */
static pid_t start_examiner(const struct campaign *campaign, double end)
{
    pid_t process = process_fork(WORK "/examiner.log");
    if (process)
        return process;
    while (now() < end) {
        examine_crashes(campaign, end);
        usleep(4 * TICK_MICROSECONDS);
    }
    end_command(EXIT_CLEAN);
}

static bool engine_runs(const struct campaign *campaign)
{
    for (uint32_t i = 0; i < campaign->process_count; i++) {
        if (process_wait(campaign->processes[i], 0) == PROCESS_RUNNING)
            continue;
        char *log = engine_log(i);
        progress_make_room();
        print_log_tail(log);
        fprintf(stderr, "spirv-mutate: the engine stopped early (see %s/%s)\n", campaign->folder,
                log);
        free(log);
        return false;
    }
    return true;
}

/* Returns false if it could not go on. */
static bool watch(const struct campaign *campaign, struct finisher *finisher, double end)
{
    while (now() < end && !was_interrupted()) {
        if (!folder_is_writable(campaign) || (now() < end - 1 && !engine_runs(campaign)))
            return false;
        finisher_work(finisher, end);
        progress_update(shelf_count(&finisher->shelf, IN_FINDINGS));
        usleep(TICK_MICROSECONDS);
    }
    return true;
}

static void start_engine(struct campaign *campaign, double end)
{
    /* The other harnesses run their targets in processes of their own. */
    if (!strcmp(campaign->target, "opt") || !strcmp(campaign->target, "val"))
        setenv(RECOVERY_VARIABLE, CRASHES, 1);
    if (campaign->panel)
        start_driver_statistics(campaign->panel);
    campaign->engine->start(campaign, (uint32_t)fmax(1, ceil(end - now())));
}

int command_hunt(int argc, const char **argv)
{
    parse_arguments(argc, argv, table, NULL);
    if ((!given.target && !given.command) || !given.seconds || !given.folder)
        refuse("hunt needs --target or --command, --time and --out (see spirv-mutate hunt --help)");
    const struct engine *chosen = choose_engine();
    double time = (double)parse_number("--time", given.seconds, 3, INT32_MAX);
    prepare_mutator();
    struct campaign campaign = open_campaign(&given);
    campaign.engine = chosen;

    /* The last moments are for the engine to stop, for what it has just found, and the report. */
    double closing = fmin(fmax(1, time / 15), 10);
    double end = campaign.start + time - closing;
    char *seeds_path = find_seeds();
    prepare_folder(&campaign, end);
    plant_seeds(seeds_path);
    free(seeds_path);
    static struct finisher finisher;
    finisher.campaign = &campaign;
    shelf_open(&finisher.shelf);
    progress_open(&campaign, campaign.start + time);
    catch_interrupts();

    start_engine(&campaign, end);
    printf("Hunting in %s with %s for %.0f s.\n", campaign.target, engine, time);
    pid_t examiner = start_examiner(&campaign, end);
    bool went_on = watch(&campaign, &finisher, end);
    double deadline = fmin(now(), end) + closing - 0.05;
    campaign.engine->stop(&campaign);
    process_end(examiner, 0);
    for (double grace = now() + closing / 3; campaign.process_count;)
        process_end(campaign.processes[--campaign.process_count], grace);
    enum exit_status status = finisher_close(&finisher, deadline, !went_on, progress_close);
    panel_close(campaign.panel);
    return (int)status;
}
