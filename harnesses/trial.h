/* A module in the interpreter, on one set of inputs after another. */
#pragma once

#include "harnesses/interpreter/results.h"
#include "harnesses/targets/spirv_tools.h"

/* The sets that are tried at a time: each style, with and without specialization. */
enum {
    INPUT_SETS = 2 * INPUT_STYLES
};

struct trial_options {
    struct program_options program;
    const struct buffer *given; /* these replace the set's contents, padded with zeros */
    uint32_t given_count;
    uint32_t subgroup_size; /* 0 for the default */
    uint64_t fuel;          /* for one run */
    uint64_t total_fuel;    /* no run starts after this much has gone */
    bool repeats_strictly;
    bool keeps_defaults; /* of specialization constants */
    bool on_device;      /* it predicts a driver's pipeline, and has no stand-ins */
};

/* All zero is ready for trial_start. It keeps its memory for the next module. */
struct trial {
    struct words module;
    struct trial_options options;
    struct program program;
    struct launch launch;
    struct outcome outcome;
    uint64_t fuel_used;
    bool is_loaded, is_specialized;
    struct arena program_memory, run_memory;
};

void trial_start(struct trial *trial, struct words module, struct trial_options options);
/* Makes the program and the launch that trial_run would, and interprets nothing. */
void trial_prepare(struct trial *trial, struct input_set set);
/* Returns whether the run is defined. */
bool trial_run(struct trial *trial, struct input_set set);
/* Runs it on what `original` last ran on; leniently, unless the options say otherwise. */
void trial_repeat(struct trial *trial, const struct trial *original);
/* Whether another set may give another result, and there is fuel for it. */
bool trial_can_go_on(const struct trial *trial);
/* Tries the sets from `first` in turn, until one is defined. Otherwise ends with the first. */
bool trial_find_defined(struct trial *trial, struct input_set first);
void trial_release(struct trial *trial);

/* A set that depends on the module alone, so that mutants start with different ones. */
struct input_set first_set_for(struct words module, uint32_t input_seed);
