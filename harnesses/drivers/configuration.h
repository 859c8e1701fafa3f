/* The user's named configurations of drivers. See docs/drivers.md. */
#pragma once

#include "harnesses/targets/spirv_tools.h"

#include <jansson.h>

#define CONFIGURATIONS_VARIABLE "SPVMUT_DRIVERS_FILE"

struct configuration {
    char *name;
    char *device;        /* part of its name */
    json_t *environment; /* to set, or where null to unset; it names the ICD file too */
    double timeout;      /* in seconds */
    bool is_named;       /* in the file */
};

/* Whether or not it exists. The caller frees it. */
char *configurations_path(void);
/* An object with each one by its name, empty if the user has no file. NULL if it is wrong. */
json_t *configurations_read(struct message *why);
json_t *configuration_names(json_t *configurations);

/* A name that is none of theirs stands for a device, in the environment as it is. */
struct configuration configuration_named(const json_t *configurations, const char *name);
void configuration_free(struct configuration *configuration);
/* False if it names a file that cannot be read, which a loader would pass over in silence. */
bool configuration_has_icd_file(const struct configuration *configuration, struct message *why);

/* This process's environment with the configuration's changes; an array of NAME=VALUE. */
char **configuration_environment(const struct configuration *configuration);
void configuration_free_environment(char **environment);
