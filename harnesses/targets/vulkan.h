/* A Vulkan driver, through the loader, for compute modules whose only resources are buffers. */
#pragma once

#include "harnesses/interpreter/interpreter.h"
#include "harnesses/targets/spirv_tools.h"

struct driver;

/* The first device whose name holds `name`. NULL with a message if there is none. Call it only
 * in the process that will use it: a driver does not survive a fork. It stays open until the
 * process ends, since a driver that is unloaded looks to a sanitizer like a leak. */
struct driver *driver_open(const char *name, struct message *why);
const char *driver_name(const struct driver *driver);
uint32_t driver_subgroup_size(const struct driver *driver);

/* For a valid module, and its program and launch. NULL if they are legal work for the driver;
 * otherwise what is in the way, such as "a capability". The functions below need that. */
const char *driver_lacks(const struct driver *driver, struct words module, const char *env,
                         const struct program *program, const struct launch *launch);

void driver_compile(struct driver *driver, struct words module, const struct program *program,
                    const struct launch *launch);
/* Returns the launch's buffers as the module left them, or NULL if the driver refused it. They
 * last until the second run from now. */
const struct buffer *driver_run(struct driver *driver, struct words module,
                                const struct program *program, const struct launch *launch);
