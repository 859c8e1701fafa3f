#include "cli/hunt/drivers.h"

#include "cli/device.h"
#include "harnesses/drivers/examination.h"
#include "harnesses/drivers/profile_union.h"
#include "harnesses/drivers/statistics.h"

enum {
    /* For one input, a driver may wait out its timeout for a module, its derived one, the reruns
     * of both, and a listing; each longer for a large module, and on a busy machine. */
    TIMEOUTS_PER_INPUT = 10 * WORKER_PATIENCE
};

struct panel *prepare_drivers(struct campaign *campaign, const char *names)
{
    struct panel *panel = open_drivers(names ? names : getenv(DRIVERS_VARIABLE));
    json_t *chosen = json_array();
    foreach_driver (i, panel_all(panel)) {
        json_array_append_new(chosen, json_string_nocheck(panel->drivers[i].name));
        campaign->timeout +=
            (uint32_t)(TIMEOUTS_PER_INPUT * panel->workers[i].configuration.timeout);
        worker_stop(&panel->workers[i]);
    }
    char *list = driver_names_join(chosen);
    char *profile = profile_union(panel);
    const char *users = getenv("SPVMUT_PROFILE");
    setenv("SPVMUT_PROFILE", profile, !users || !*users);
    setenv(DRIVERS_VARIABLE, list, 1);
    setenv(UNCONFIRMED_VARIABLE, UNCONFIRMED, 1);
    char *path = configurations_path();
    keep_in_reach(CONFIGURATIONS_VARIABLE, path);
    free(path);
    free(profile);
    free(list);
    json_decref(chosen);
    return panel;
}

void start_driver_statistics(const struct panel *panel)
{
    setenv(STATISTICS_VARIABLE, WORK "/statistics", 1);
    driver_statistics();
    foreach_driver (i, panel_all(panel))
        printf("%s: %s%s\n", panel->drivers[i].name, panel->drivers[i].version,
               panel->drivers[i].can_run ? "" : " (compiles only)");
}

static double ratio(double part, uint64_t whole)
{
    return whole ? part / (double)whole : 0;
}

void print_driver_statistics(const struct panel *panel)
{
    const struct driver_statistics *all = driver_statistics();
    printf("%-24s %9s %9s %9s %9s %10s %10s\n", "driver", "modules", "ran", "skipped", "failed",
           "per second", "if alone");
    foreach_driver (i, panel_all(panel)) {
        const struct driver_tallies *one = &all->drivers[i];
        printf("%-24s %9.0f %9.0f %9.0f %9.0f %10.1f %10.1f\n", panel->drivers[i].name,
               (double)one->taken, (double)one->ran, (double)one->skipped, (double)one->failed,
               ratio(1e9 * (double)one->taken, all->whole_time),
               ratio(1e9 * (double)(one->taken - one->failed), one->time));
    }
    double drivers = 100 * ratio((double)all->waiting_time, all->whole_time);
    double tools = 100 * ratio((double)all->tools_time, all->whole_time);
    if (all->whole_time)
        printf("Of the time, drivers took %.1f%%, SPIRV-Tools %.1f%%, and spirv-mutate and the "
               "engine %.1f%%.\n",
               drivers, tools, drivers + tools < 100 ? 100 - drivers - tools : 0);
}
