/* From options as text to a menu of steps and a budget. */
#include "mutator/ir/marker.h"
#include "mutator/mutator.h"
#include "mutator/profiles/profiles.h"

#include <stdlib.h>

static const char *const level_names[] = {
    [LEVEL_EQUIVALENT] = "equivalent", [LEVEL_VALID] = "valid", [LEVEL_NEAR_VALID] = "near-valid"};

struct spvmut_options spvmut_options_from_environment(void)
{
    return (struct spvmut_options){
        .level = getenv("SPVMUT_LEVEL"),
        .steps = getenv("SPVMUT_STEPS"),
        .only = getenv("SPVMUT_ONLY"),
        .skip = getenv("SPVMUT_SKIP"),
        .budget = getenv("SPVMUT_BUDGET"),
        .profile = getenv("SPVMUT_PROFILE"),
    };
}

bool spvmut_describe_step(size_t index, struct spvmut_step_info *info)
{
    if (index >= step_count)
        return false;
    const struct listed_step *listed = &step_list[index];
    *info = (struct spvmut_step_info){
        .name = listed->name,
        .level = level_names[listed->step->level],
        .family = listed->family,
        .summary = listed->step->summary,
        .covers = listed->step->covers ? listed->step->covers : "",
    };
    return true;
}

static bool is_given(const char *option)
{
    return option && *option;
}

static bool is_word(const char *word, const char *text, size_t length)
{
    return strlen(word) == length && !memcmp(word, text, length);
}

/* Sets chosen[i] to `choice` for each step that the list names, itself or by its family. */
static bool choose_named(const char *list, bool *chosen, bool choice, struct problem *problem)
{
    while (list && *(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ", ");
        bool is_known = false;
        for (uint32_t i = 0; i < step_count; i++) {
            if (is_word(step_list[i].name, list, length) ||
                is_word(step_list[i].family, list, length)) {
                chosen[i] = choice;
                is_known = true;
            }
        }
        if (!is_known)
            return problem_set(problem,
                               "there is no step or family '%.*s' (see spirv-mutate steps)",
                               length < 80 ? (int)length : 80, list);
        list += length;
    }
    return true;
}

static bool parse_level(const char *text, enum level *level, struct problem *problem)
{
    for (*level = LEVEL_EQUIVALENT; *level <= LEVEL_NEAR_VALID; ++*level)
        if (!strcmp(is_given(text) ? text : "valid", level_names[*level]))
            return true;
    return problem_set(problem,
                       "there is no level '%.40s' (choose equivalent, valid or near-valid)", text);
}

/* To name a break asks for its level, and to ask for that level without naming one, for them all.
 */
static void settle_breaks(const struct spvmut_options *options, enum level *level, bool *chosen)
{
    bool names_break = false;
    for (uint32_t i = 0; i < step_count && is_given(options->only); i++)
        names_break |= chosen[i] && step_list[i].step->effect == EFFECT_BREAKS;
    if (names_break && !is_given(options->level))
        *level = LEVEL_NEAR_VALID;
    for (uint32_t i = 0; i < step_count && !names_break; i++)
        chosen[i] |= step_list[i].step->effect == EFFECT_BREAKS;
}

static bool fill_menu(struct spvmut *mutator, const struct spvmut_options *options,
                      struct problem *problem)
{
    enum level level;
    bool *chosen = arena_array(&mutator->options, bool, step_count);
    memset(chosen, !is_given(options->only), step_count * sizeof *chosen);
    if (!parse_level(options->level, &level, problem) ||
        !choose_named(options->only, chosen, true, problem))
        return false;
    settle_breaks(options, &level, chosen);
    if (!choose_named(options->skip, chosen, false, problem))
        return false;
    bool any = false;
    for (uint32_t i = 0; i < step_count; i++) {
        if (chosen[i] && step_list[i].step->level <= level) {
            menu_add(&mutator->options, &mutator->menu, &step_list[i]);
            any = true;
        }
    }
    return any || problem_set(problem, "the options leave no step to apply");
}

bool options_apply(struct spvmut *mutator, const struct spvmut_options *options,
                   struct problem *problem)
{
    if (is_given(options->steps)) {
        const char *text = options->steps;
        uint64_t steps;
        if (!read_number(&text, UINT32_MAX, &steps) || *text)
            return problem_set(problem, "the number of steps cannot be '%.40s'", options->steps);
        mutator->steps = (uint32_t)steps;
        mutator->no_steps = steps == 0;
    }
    mutator->budget = default_budget;
    return (!options->budget || budget_parse(&mutator->budget, options->budget, problem)) &&
           profile_load(&mutator->options, &mutator->profile, options->profile, problem) &&
           fill_menu(mutator, options, problem);
}
