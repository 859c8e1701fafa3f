#include "mutator/engines/afl.h"

#include "mutator/engines/engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each round costs a run of the target, for every new entry of the queue. */
enum {
    TRIM_ROUNDS = 6,
    FIRST_TRIM_STEPS = 4
};
enum {
    MUTANTS_PER_TURN = 128
};

struct plugin {
    struct engine engine;
    uint64_t seed;
    char description[128];

    struct {
        uint8_t *best; /* the smallest module so far with the same coverage */
        size_t size;
        struct spvmut_bytes trial;
        int32_t round;
        uint32_t steps;
    } trim;
};

void *afl_custom_init(void *afl, unsigned int seed)
{
    struct plugin *plugin = calloc(1, sizeof *plugin);
    if (!plugin)
        return NULL;
    engine_start(&plugin->engine);
    plugin->seed = (uint64_t)seed << 32;
    return plugin;
}

/* Left alone, AFL++ prolongs an input's turn at each find, and a minute passes on two seeds. */
unsigned int afl_custom_fuzz_count(void *state, const uint8_t *data, size_t size)
{
    return MUTANTS_PER_TURN;
}

size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **out, uint8_t *other,
                       size_t other_size, size_t max_size)
{
    struct plugin *plugin = state;
    struct spvmut_bytes mutant;
    *out = data; /* AFL++ stops if this is NULL, even with no mutant */
    if (!engine_mutate(&plugin->engine, (struct spvmut_bytes){data, size},
                       (struct spvmut_bytes){other, other_size}, max_size, plugin->seed++, &mutant))
        return 0;
    *out = (uint8_t *)mutant.data;
    return mutant.size;
}

/* As many whole step names as fit. They end up in file names. */
const char *afl_custom_describe(void *state, size_t max_length)
{
    struct plugin *plugin = state;
    char *text = plugin->description;
    size_t room =
        max_length < sizeof plugin->description ? max_length + 1 : sizeof plugin->description;
    size_t length = (size_t)snprintf(text, room, "spvmut");
    const char *name;
    for (size_t i = 0; (name = spvmut_applied_step(plugin->engine.mutator, i)) &&
                       length + 1 + strlen(name) < room;
         i++)
        length += (size_t)sprintf(text + length, "%c%s", i ? '+' : ':', name);
    return text;
}

int32_t afl_custom_init_trim(void *state, uint8_t *data, size_t size)
{
    struct plugin *plugin = state;
    uint8_t *best = size ? realloc(plugin->trim.best, size) : NULL;
    if (!best)
        return 0;
    plugin->trim.best = memcpy(best, data, size);
    plugin->trim.size = size;
    plugin->trim.round = 0;
    plugin->trim.steps = FIRST_TRIM_STEPS;
    return TRIM_ROUNDS;
}

/* AFL++ takes an empty result as a round that failed. */
size_t afl_custom_trim(void *state, uint8_t **out)
{
    struct plugin *plugin = state;
    struct spvmut_bytes *trial = &plugin->trim.trial;
    if (!engine_succeeded(&plugin->engine, spvmut_shrink(plugin->engine.mutator, plugin->trim.best,
                                                         plugin->trim.size, plugin->trim.steps,
                                                         plugin->seed++, trial)))
        *trial = (struct spvmut_bytes){plugin->trim.best, 0};
    *out = (uint8_t *)trial->data;
    return trial->size;
}

int32_t afl_custom_post_trim(void *state, unsigned char is_same)
{
    struct plugin *plugin = state;
    if (!plugin->trim.trial.size)
        return TRIM_ROUNDS;
    if (is_same) {
        plugin->trim.size = plugin->trim.trial.size;
        memcpy(plugin->trim.best, plugin->trim.trial.data, plugin->trim.size);
    }
    plugin->trim.steps = is_same ? plugin->trim.steps * 2 : (plugin->trim.steps + 1) / 2;
    return ++plugin->trim.round;
}

void afl_custom_deinit(void *state)
{
    struct plugin *plugin = state;
    spvmut_destroy(plugin->engine.mutator);
    free(plugin->trim.best);
    free(plugin);
}
