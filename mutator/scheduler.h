/* Chooses and stacks steps, and turns to shrinking ones as a module nears a bound. */
#pragma once

#include "mutator/sites.h"

/* The steps in use. */
struct menu {
    step_choices of_effect[EFFECT_COUNT];
    step_choices statements;
};

void menu_add(struct arena *arena, struct menu *menu, const struct listed_step *listed);

/* A step that declines is one too: it moves the sites that later steps are offered. */
struct attempt {
    const struct listed_step *listed;
    uint64_t seed; /* all its picks follow from this */
    bool applied;
};

typedef LIST(struct attempt) attempt_list;

struct schedule {
    const struct menu *menu;
    struct budget budget;
    struct profile profile;
    struct donor donor;
    uint64_t seed;
    uint64_t theme;   /* not 0 for a new module, which gets mostly statements */
    uint32_t steps;   /* 0 leaves the number to the scheduler */
    bool only_shrink; /* otherwise the pressure of the budget decides */
    bool check;
    bool may_stay_valid; /* whether most calls leave out the break, if the menu has other steps */
    size_t max_size;
    attempt_list script; /* if it has any, these are made instead of random ones */

    attempt_list attempts;
    LIST(const struct listed_step *) applied;
    bool is_invalid; /* a step has broken a rule, in this call or an earlier one */
};

/* Applies the steps, or as many as will apply before the fuel runs out; then, if the module has
 * more than max_words, shrinks it; then breaks a rule, if the menu has such steps. Returns false,
 * with the step's name, if the checker objects. */
bool schedule_run(struct schedule *schedule, struct module *module, uint32_t max_words,
                  struct problem *problem);
