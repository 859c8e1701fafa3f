#include "mutator/generate.h"

#include "mutator/ir/words.h"

enum {
    TYPE_ONE_IN = 6,      /* modules has each optional type */
    STATEMENT_ONE_IN = 2, /* of the statements, and of the other steps, is in a module's subset */
    OTHER_ONE_IN = 6,
    MOST_STEPS = 12,
};

struct spvmut_bytes generate_empty_module(uint32_t room[EMPTY_MODULE_WORDS],
                                          const struct schedule *schedule)
{
    static const uint8_t minors[] = {0, 1, 2, 3, 3, 3, 4, 5, 5, 6};
    static const uint8_t sizes[] = {1, 1, 1, 1, 1, 1, 1, 2, 3, 4, 8, 8, 8, 16, 16, 32};
    struct random random = {~schedule->seed};
    uint32_t version = SPIRV_VERSION(1, minors[random_below(&random, COUNT_OF(minors))]);
    uint32_t size = sizes[random_below(&random, COUNT_OF(sizes))];
    const struct profile *profile = &schedule->profile;
    enum {
        MAIN = 1,
        VOID,
        MAIN_TYPE,
        ENTRY,
        BOUND
    };
    /* clang-format off */
    const uint32_t words[] = {
        SpvMagicNumber, version < profile->version ? version : profile->version, 0, BOUND, 0,
        WORDS_OF(Capability, SpvCapabilityShader),
        WORDS_OF(MemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450),
        WORDS_OF(EntryPoint, SpvExecutionModelGLCompute, MAIN, NAME_MAIN, 0),
        WORDS_OF(ExecutionMode, MAIN, SpvExecutionModeLocalSize, size <= profile->limits.invocations ? size : 1, 1, 1),
        WORDS_OF(TypeVoid, VOID),
        WORDS_OF(TypeFunction, MAIN_TYPE, VOID),
        WORDS_OF(Function, VOID, MAIN, SpvFunctionControlMaskNone, MAIN_TYPE),
        WORDS_OF(Label, ENTRY),
        WORD_OF(Return),
        WORD_OF(FunctionEnd),
    };
    /* clang-format on */
    _Static_assert(COUNT_OF(words) == EMPTY_MODULE_WORDS, "");
    return (struct spvmut_bytes){memcpy(room, words, sizeof words), sizeof words};
}

static bool is_in_subset(uint64_t theme, const struct listed_step *listed)
{
    const struct step *step = listed->step;
    struct random random = {theme + (uint64_t)(listed - step_list)};
    return step->effect == EFFECT_SETTINGS || step->effect == EFFECT_BREAKS ||
           !random_below(&random, step->level == LEVEL_VALID ? STATEMENT_ONE_IN : OTHER_ONE_IN);
}

/* The first is always there, since the first statement is one that applies anywhere. */
static void copy_subset(struct arena *arena, const step_choices *all, step_choices *subset,
                        uint64_t theme)
{
    *subset =
        (step_choices){arena_array(arena, const struct listed_step *, all->count), 0, all->count};
    for (uint32_t i = 0; i < all->count; i++)
        if (all->at[i] == all->at[0] || is_in_subset(theme, all->at[i]))
            subset->at[subset->count++] = all->at[i];
}

void generate_choose_features(struct schedule *schedule, struct module *module)
{
    static const uint32_t types[] = {SpvCapabilityInt8, SpvCapabilityInt16, SpvCapabilityInt64,
                                     SpvCapabilityFloat16, SpvCapabilityFloat64};
    struct random random = {schedule->seed * 3 + 1};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (!random_below(&random, TYPE_ONE_IN) &&
            profile_allows(&schedule->profile, module, (struct requirement){types[i]}))
            require(module, (struct requirement){types[i]});

    schedule->theme = random_bits(&random) | 1;
    if (!schedule->steps)
        schedule->steps = 2 + random_below(&random, 1 + random_below(&random, MOST_STEPS));
    const struct menu *all = schedule->menu;
    struct menu *menu = arena_array(module->arena, struct menu, 1);
    for (uint32_t effect = 0; effect < EFFECT_COUNT; effect++)
        copy_subset(module->arena, &all->of_effect[effect], &menu->of_effect[effect],
                    schedule->theme);
    copy_subset(module->arena, &all->statements, &menu->statements, schedule->theme);
    schedule->menu = menu;
}
