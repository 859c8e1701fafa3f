/* Judges what Vulkan drivers leave. It needs no Vulkan library. */
#pragma once

#include "harnesses/oracles/verdict.h"
#include "harnesses/targets/driver_results.h"

/* Some drivers silently end loops after 65,535 trips, and a trip takes at least two units. */
enum {
    DRIVER_FUEL = 130000
};

/* Against the interpreter. The trial is `on_device`, and its last run was defined: only such a run
 * may be dispatched. */
struct verdict judge_driver(const struct trial *trial, struct driver_results results);

/* Two drivers, or the trial's module and an equivalent one, on the trial's last set. If that run
 * was defined, only what the specification makes equal counts. Otherwise every word does, so the
 * module's author must have promised that it has one result. */
struct verdict judge_results(const struct trial *trial, struct driver_results expected,
                             struct driver_results actual);

/* If an image or attachment differs, writes expected.png, actual.png and difference.png in an
 * existing folder, and returns true. With no `expected` bytes, they are the interpreter's. */
bool write_difference_images(const char *folder, const struct trial *trial,
                             struct driver_results expected, struct driver_results actual);
