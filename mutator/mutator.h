/* The mutator behind the public header. */
#pragma once

#include "mutator/include/spvmut.h"
#include "mutator/scheduler.h"

struct spvmut {
    struct arena options, module, scratch, output;
    jmp_buf out_of_memory;

    struct menu menu;
    struct budget budget;
    struct profile profile;
    struct spvmut_bytes donor, next_donor;
    uint32_t steps;
    bool no_steps, check;
    void (*report)(void *user, const char *message);
    void *user;

    struct schedule last;
};

/* Fills in the menu, the budget and the number of steps. */
bool options_apply(struct spvmut *mutator, const struct spvmut_options *options,
                   struct problem *problem);

/* A small compute module, for inputs that are none. */
struct spvmut_bytes fallback_module(void);
