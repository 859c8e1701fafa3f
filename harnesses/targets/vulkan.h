/* A Vulkan driver, through the loader. */
#pragma once

#include "harnesses/targets/driver_results.h"
#include "harnesses/targets/spirv_tools.h"

#include <jansson.h>

struct driver;

/* The first Vulkan 1.1 device whose name holds `name`. NULL with a message if there is none. Call
 * it only in the process that will use it: a driver does not survive a fork. It stays open until
 * the process ends, since a driver that is unloaded looks to a sanitizer like a leak. */
struct driver *driver_open(const char *name, struct message *why);
/* How many devices there are to choose from; if none, with a message. */
uint32_t driver_count(struct message *why);
struct driver *driver_open_at(uint32_t index, struct message *why);

const char *driver_name(const struct driver *driver);
/* False for a compiler with no hardware behind it, which must be given nothing to run. */
bool driver_can_run(const struct driver *driver);
/* What to tell the interpreter. Where a module cannot be held to it, driver_lacks says so. */
uint32_t driver_subgroup_size(const struct driver *driver);
/* An object with name, driver, driver_info, api_version, type, subgroup_size, can_run, and the
 * arrays features and extensions, of those that are enabled. */
json_t *driver_describe(const struct driver *driver);
/* The text of a profile for the mutator, from malloc. */
char *driver_profile(const struct driver *driver);

/* For a module of any stage that is valid in `env`. NULL if the device takes its version and all
 * that its instructions ask for; otherwise what is in the way, such as "the capability Int64",
 * which lasts until the next call. It does not count resources. */
const char *driver_lacks_for_module(const struct driver *driver, struct words module,
                                    const char *env);

/* For a valid module, and its own program, which the interpreter need not be able to run. NULL if
 * they are legal work for the driver; otherwise what is in the way, such as "a capability". With no
 * launch it asks only about compiling. The functions below need that. */
const char *driver_lacks(const struct driver *driver, struct words module, const char *env,
                         const struct program *program, const struct launch *launch);

enum driver_ending {
    DRIVER_DONE,
    DRIVER_REFUSED, /* a call failed, as for lack of memory */
    DRIVER_LOST,    /* VK_ERROR_DEVICE_LOST: nothing more can run in this process */
};

/* Unless `listing` is NULL, it gets the driver's IR or ISA, from malloc, or NULL if it gives none.
 */
enum driver_ending driver_compile(struct driver *driver, struct words module,
                                  const struct program *program, char **listing);
/* The results last until the driver's next run. */
enum driver_ending driver_run(struct driver *driver, struct words module,
                              const struct program *program, const struct launch *launch,
                              struct driver_results *results, char **listing);
