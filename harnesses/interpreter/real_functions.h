/* Functions of floats, with the precision that Vulkan's environment for SPIR-V requires. */
#pragma once

#include "harnesses/interpreter/real.h"

/* For a function that rises with its argument, and is correctly rounded. */
struct real real_stepped(const struct float_mode *mode, struct real x, double (*function)(double));
struct real real_round(const struct float_mode *mode, struct real x);
struct real real_fraction(const struct float_mode *mode, struct real x, double (*whole)(double));
struct real real_remainder(const struct float_mode *mode, struct real x, struct real y,
                           double (*whole)(double));
struct real real_abs(const struct float_mode *mode, struct real x);
struct real real_min(const struct float_mode *mode, struct real a, struct real b);
struct real real_max(const struct float_mode *mode, struct real a, struct real b);
struct real real_clamp(const struct float_mode *mode, struct real x, struct real low,
                       struct real high);
struct real real_select(const struct float_mode *mode, struct scalar condition, struct real a,
                        struct real b);
/* `result`, but undefined if the bool `condition` holds and unknown if it may. */
struct real real_undefined_if(const struct float_mode *mode, struct scalar condition,
                              struct real result);

struct real real_sqrt(const struct float_mode *mode, struct real x);
struct real real_inverse_sqrt(const struct float_mode *mode, struct real x);
/* `function` is exp or exp2, and log or log2. */
struct real real_exp(const struct float_mode *mode, struct real x, double (*function)(double));
struct real real_log(const struct float_mode *mode, struct real x, double (*function)(double));
/* `function` is sin or cos. */
struct real real_wave(const struct float_mode *mode, struct real x, double (*function)(double));
struct real real_atan2(const struct float_mode *mode, struct real y, struct real x);
