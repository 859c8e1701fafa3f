#include "harnesses/trial.h"

#include <xxhash.h>

void trial_start(struct trial *trial, struct words module, struct trial_options options)
{
    *trial = (struct trial){.module = module,
                            .options = options,
                            .program_memory = trial->program_memory,
                            .run_memory = trial->run_memory};
}

static void load(struct trial *trial, const struct program_options *options, bool specializes)
{
    arena_reset(&trial->run_memory);
    if (trial->is_loaded &&
        (!trial->program.has_spec_ids || (!specializes && !trial->is_specialized)))
        return;
    arena_reset(&trial->program_memory);
    program_load(&trial->program, &trial->program_memory, trial->module.at, trial->module.count,
                 options);
    trial->is_loaded = true;
    trial->is_specialized = specializes && trial->program.has_spec_ids;
    trial->fuel_used += trial->module.count;
}

static void run(struct trial *trial)
{
    trial->outcome = program_run(&trial->run_memory, &trial->program, &trial->launch);
    trial->fuel_used += trial->outcome.fuel_used;
}

static void give_buffer(struct launch *launch, const struct buffer *given)
{
    struct buffer *buffer = launch_buffer(launch, given->set, given->binding, given->element);
    if (buffer && given->size < buffer->size) {
        memcpy(memset(buffer->bytes, 0, buffer->size), given->bytes, given->size);
    } else if (buffer) {
        buffer->bytes = given->bytes;
        buffer->size = given->size;
    }
}

void trial_prepare(struct trial *trial, struct input_set set)
{
    const struct trial_options *options = &trial->options;
    struct program_options program = options->program;
    program.varied_by = input_set_specializes(set) && !options->keeps_defaults ? &set : NULL;
    program.on_device = options->on_device;
    load(trial, &program, program.varied_by);
    trial->launch = launch_for(&trial->run_memory, &trial->program, set, options->fuel);
    trial->fuel_used += trial->launch.fuel_used;
    if (options->subgroup_size)
        trial->launch.subgroup_size = options->subgroup_size;
    for (uint32_t i = 0; i < options->given_count; i++)
        give_buffer(&trial->launch, &options->given[i]);
    if (options->on_device)
        launch_round_texels(&trial->run_memory, &trial->program, &trial->launch);
}

bool trial_run(struct trial *trial, struct input_set set)
{
    trial_prepare(trial, set);
    run(trial);
    return trial->outcome.ending.status == STATUS_DEFINED;
}

void trial_repeat(struct trial *trial, const struct trial *original)
{
    struct program_options options = original->options.program;
    options.specializations = original->program.specializations;
    load(trial, &options, original->is_specialized);
    trial->launch = original->launch;
    trial->launch.lenient = !trial->options.repeats_strictly;
    /* More, since an optimizer may expand it. */
    trial->launch.fuel = original->launch.fuel + 4 * original->outcome.fuel_used;
    run(trial);
}

bool trial_can_go_on(const struct trial *trial)
{
    return trial->fuel_used < trial->options.total_fuel &&
           (trial->program.ending.status == STATUS_DEFINED || trial->is_specialized);
}

bool trial_find_defined(struct trial *trial, struct input_set first)
{
    if (trial_run(trial, first))
        return true;
    struct ending ending = trial->outcome.ending;
    for (uint32_t i = 1; i < INPUT_SETS && trial_can_go_on(trial); i++)
        if (trial_run(trial, (struct input_set){first.seed, (first.number + i) % INPUT_SETS}))
            return true;
    trial->outcome.ending = ending;
    trial->launch.set = first;
    return false;
}

void trial_release(struct trial *trial)
{
    arena_release(&trial->program_memory);
    arena_release(&trial->run_memory);
}

struct input_set first_set_for(struct words module, uint32_t input_seed)
{
    uint64_t hash = XXH3_64bits(module.at, module.count * sizeof *module.at);
    return (struct input_set){input_seed, (uint32_t)(hash % INPUT_SETS)};
}
