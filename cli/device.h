/* Drivers, as commands use them. */
#pragma once

#include "cli/command.h"
#include "harnesses/drivers/panel.h"

/* As panel_open, but it refuses drivers that do not start. */
struct panel *open_drivers(const char *names);
/* NULL for no name, or "interpreter". Refuses a list. */
struct panel *open_device(const char *name);

/* For --profile: the text of a driver's, from malloc; or NULL if the mutator takes it as it is. */
char *profile_of_driver(const char *option);

struct device_run {
    struct answer answer;
    struct buffer *buffers; /* in the order of the launch; NULL if there was no device */
};

/* For a launch that the interpreter found defined. Refuses what the driver cannot run, and ends
 * the command with a finding if the driver fails. */
struct device_run run_on_device(const char *path, struct panel *device, const struct job *job);
void device_run_free(struct device_run *run);

/* With the driver's last words. */
void print_failure(const char *driver, const struct answer *answer);
