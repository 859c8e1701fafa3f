/* A Vulkan driver, through the loader, for compute modules whose only resources are buffers. */
#pragma once

#include "harnesses/targets/spirv_tools.h"

enum {
    MAX_BUFFERS = 4,
    MAX_SETS = 4,
    BUFFER_WORDS = 256
};

struct buffer_binding {
    uint32_t set, binding;
    bool is_uniform;
};

/* What a pipeline needs to know of a module. */
struct compute_interface {
    char entry_point[64];
    struct buffer_binding buffers[MAX_BUFFERS];
    uint32_t buffer_count;
};

struct buffer_contents {
    uint32_t words[MAX_BUFFERS][BUFFER_WORDS];
};

struct driver;

/* The first device whose name holds `name`. NULL with a message if there is none. Call it only
 * in the process that will use it: a driver does not survive a fork. It stays open until the
 * process ends, since a driver that is unloaded looks to a sanitizer like a leak. */
struct driver *driver_open(const char *name, struct message *why);
const char *driver_name(const struct driver *driver);
bool driver_takes_env(const struct driver *driver, const char *env);
bool driver_has_capability(const struct driver *driver, uint32_t capability);

/* For a valid module. False if it needs more than we or the driver provide. */
bool reflect_compute(struct words module, const struct driver *driver,
                     struct compute_interface *interface);

/* Compiles the module. With `contents`, also runs one workgroup on them. False if refused. */
bool driver_run(struct driver *driver, struct words module,
                const struct compute_interface *interface, struct buffer_contents *contents);
