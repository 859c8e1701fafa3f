/* Judges a Vulkan driver against the interpreter. */
#pragma once

#include "harnesses/oracles/verdict.h"
#include "harnesses/targets/vulkan.h"

/* Some drivers silently end loops after 65,535 trips, and a trip takes at least two units. */
enum {
    DRIVER_FUEL = 130000
};

/* For a trial whose last run was defined, with the driver's subgroup size. */
struct verdict judge_driver(struct driver *driver, const struct trial *trial, const char *env);
