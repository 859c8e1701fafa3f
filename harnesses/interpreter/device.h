/* Device mode: what a pipeline of docs/pipelines.md gives a shader, and takes from it. */
#pragma once

#include "harnesses/interpreter/memory.h"

enum {
    QUAD_PIXELS = 4
};

/* The input of a vertex or fragment shader. */
struct scalar device_input(struct machine *m, const struct variable *variable, uint32_t index);
/* Stores the outputs in the launch's buffer for them. */
void device_store_outputs(struct machine *m);
/* Whether a fragment's helpers can have done anything but what it did, so far. */
bool device_helpers_differ(const struct machine *m);
/* A float within these errors of one that is in these bounds. */
struct scalar device_float(struct machine *m, const struct type *type, double nominal,
                           struct interval bounds, double relative, double absolute);
/* After fixed-function hardware has moved it, which may flush a denormal. */
struct scalar device_moved(struct machine *m, const struct type *type, struct scalar scalar);

/* The current instruction, which in other modes has a stand-in. */
void device_sample(struct machine *m);
void device_query(struct machine *m);
void device_derivative(struct machine *m);
void device_interpolate(struct machine *m);
void device_access_texel(struct machine *m);
struct scalar device_texel_pointer(struct machine *m, struct scalar handle);
