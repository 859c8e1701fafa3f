#include "cli/device.h"

#include "harnesses/drivers/profile_union.h"

#include <unistd.h>

struct panel *open_drivers(const char *names)
{
    struct message why;
    struct panel *panel = panel_open(names, &why);
    if (!panel)
        refuse("%s", why.text);
    return panel;
}

struct panel *open_device(const char *name)
{
    if (!name || !strcmp(name, "interpreter"))
        return NULL;
    struct panel *panel = open_drivers(name);
    if (panel->count > 1)
        refuse("name one driver, not '%s' (check --on compares several)", name);
    return panel;
}

char *profile_of_driver(const char *option)
{
    struct spvmut *mutator = spvmut_create(&(struct spvmut_options){.profile = option});
    spvmut_destroy(mutator);
    if (mutator || access(option, F_OK) == 0 || strchr(option, '\n'))
        return NULL;
    struct message why;
    struct panel *panel = panel_open(option, &why);
    if (!panel) {
        fprintf(stderr, "spirv-mutate: %s\n", why.text);
        return NULL;
    }
    char *profile = profile_union(panel);
    panel_close(panel);
    return profile;
}

void print_failure(const char *driver, const struct answer *answer)
{
    fprintf(stderr, "%s%s: %s%s%s\n", answer->log ? answer->log : "", driver,
            answer_status_name(answer->status), *answer->reason.text ? ": " : "",
            answer->reason.text);
}

struct device_run run_on_device(const char *path, struct panel *device, const struct job *job)
{
    struct device_run run = {0};
    if (!device)
        return run;
    const char *name = device->drivers[0].name;
    if (!device->drivers[0].can_run)
        refuse("%s only compiles (use check --on, or run --results)", name);
    panel_ask(device, 1, job, &run.answer);
    if (answer_is_failure(&run.answer))
        panel_ask_alone(device, 0, job, &run.answer);
    if (answer_is_failure(&run.answer)) {
        print_failure(name, &run.answer);
        end_command(EXIT_FINDING);
    }
    if (*run.answer.reason.text)
        refuse("%s: it cannot run on %s, because of %s", path, name, run.answer.reason.text);
    run.buffers = results_buffers(answer_results(&run.answer), job->launch);
    if (!run.buffers)
        refuse("%s: %s refused it", path, name);
    return run;
}

void device_run_free(struct device_run *run)
{
    answer_clear(&run->answer);
    free(run->buffers);
}
