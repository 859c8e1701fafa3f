/* PIPELINE, DERIVE_PIPELINE and RUN. */
#include "cli/amber/script.h"
#include "cli/device.h"

static void read_attachment(struct script *script, struct pipeline *pipeline)
{
    pipeline->shader = take_named(script, &script->shaders, "shader");
    pipeline->optimized = (struct words){0};
    pipeline->options = (struct program_options){.entry_point = "main", .nominal = true};
    if (take(script, "TYPE"))
        take_required(script, "compute");
    if (take(script, "ENTRY_POINT"))
        pipeline->options.entry_point = next_word(script);
    while (take(script, "SPECIALIZE")) {
        struct specialization value = {take_number(script)};
        take_required(script, "AS");
        struct data_type type = take_data_type(script);
        value.bits = take_value(script, &type);
        list_push(&script->arena, &pipeline->options.specializations, value);
    }
}

static void bind(struct script *script, struct pipeline *pipeline, struct bound_buffer bound)
{
    for (uint32_t i = 0; i < pipeline->buffers.count; i++) {
        const struct buffer *old = &pipeline->buffers.at[i].place;
        if (old->set == bound.place.set && old->binding == bound.place.binding &&
            old->element == bound.place.element) {
            pipeline->buffers.at[i] = bound;
            return;
        }
    }
    list_push(&script->arena, &pipeline->buffers, bound);
}

static void read_binding(struct script *script, struct pipeline *pipeline)
{
    bool is_array = take(script, "BUFFER_ARRAY");
    if (!is_array)
        take_required(script, "BUFFER");
    name_list buffers = {0};
    do {
        void *buffer = take_named(script, &script->buffers, "buffer");
        list_push(&script->arena, &buffers, buffer);
    } while (!take(script, "AS"));

    struct buffer place = {BUFFER_PUSH_CONSTANTS, SET_PUSH_CONSTANTS};
    if (!take(script, "push_constant")) {
        place.kind = take(script, "uniform") ? BUFFER_UNIFORM : BUFFER_STORAGE;
        if (place.kind == BUFFER_STORAGE)
            take_required(script, "storage");
        take_required(script, "DESCRIPTOR_SET");
        place.set = take_number(script);
        take_required(script, "BINDING");
        place.binding = take_number(script);
    }
    for (; place.element < buffers.count; place.element++)
        bind(script, pipeline, (struct bound_buffer){place, buffers.at[place.element]});
}

/* Our subgroups are always as full as they can be, and of one size. */
static void read_subgroup(struct script *script, struct pipeline *pipeline)
{
    take_named(script, &script->shaders, "shader");
    for (end_line(script); !take_end(script); end_line(script)) {
        if (take(script, "FULLY_POPULATED") || take(script, "VARYING_SIZE")) {
            next_word(script);
            continue;
        }
        take_required(script, "REQUIRED_SIZE");
        uint32_t size = take(script, "MIN") || take(script, "MAX") ? 0 : take_number(script);
        if (size > 128 || size & (size - 1) || script->driver)
            script_lacks(script, "REQUIRED_SIZE");
        pipeline->subgroup_size = size;
    }
}

static void read_contents(struct script *script, struct pipeline *pipeline)
{
    for (end_line(script); !take_end(script); end_line(script)) {
        if (take(script, "ATTACH"))
            read_attachment(script, pipeline);
        else if (take(script, "BIND"))
            read_binding(script, pipeline);
        else if (take(script, "SHADER_OPTIMIZATION"))
            read_optimization(script, pipeline);
        else if (take(script, "SUBGROUP"))
            read_subgroup(script, pipeline);
        else
            script_lacks(script, next_word(script));
    }
    if (!pipeline->shader)
        script_refuse(script, "the pipeline has no shader");
}

void read_pipeline(struct script *script)
{
    take_required(script, "compute");
    read_contents(script, declare_named(script, &script->pipelines, sizeof(struct pipeline)));
}

void read_derived_pipeline(struct script *script)
{
    struct pipeline *pipeline = declare_named(script, &script->pipelines, sizeof *pipeline);
    take_required(script, "FROM");
    const struct pipeline *parent = take_named(script, &script->pipelines, "pipeline");
    *pipeline = (struct pipeline){pipeline->name, parent->shader, parent->options,
                                  parent->optimized, .subgroup_size = parent->subgroup_size};
    for (uint32_t i = 0; i < parent->buffers.count; i++)
        bind(script, pipeline, parent->buffers.at[i]);
    read_contents(script, pipeline);
}

static void keep_results(struct script *script, const struct pipeline *pipeline,
                         const struct outcome *outcome, const struct buffer *on_device)
{
    for (uint32_t i = 0; i < pipeline->buffers.count; i++) {
        struct named_buffer *buffer = pipeline->buffers.at[i].contents;
        script_spend(script, buffer->size / 4);
        for (uint32_t offset = 0; offset < buffer->size; offset++) {
            if (!outcome_stored_bytes(outcome, i, offset))
                continue;
            struct scalar byte = outcome_read(outcome, i, offset, 1);
            buffer->bytes[offset] = on_device ? on_device[i].bytes[offset] : (uint8_t)byte.bits;
            buffer->undefined[offset] = byte.certainty != VALUE_EXACT;
        }
    }
}

/* Replaces a defined outcome by the optimized shader's. What becomes undefined there may pass on a
 * device by luck, but is the optimizer's fault. */
static void run_optimized(struct script *script, const struct pipeline *pipeline,
                          struct arena *arena, struct launch launch, struct outcome *outcome)
{
    struct program *program = arena_zeroed(arena, struct program, 1);
    program_load(program, arena, pipeline->optimized.at, pipeline->optimized.count,
                 &pipeline->options);
    launch.lenient = !script->driver;
    struct outcome optimized = program_run(arena, program, &launch);
    struct difference difference = compare_outcomes(outcome, &optimized);
    if (difference.kind && difference.kind != DIFFERENCE_VALUE)
        script_conclude(script, EXIT_FINDING, "after optimization, %s", difference.how.text);
    *outcome = optimized;
}

static void dispatch(struct script *script, const struct pipeline *pipeline, struct launch *launch)
{
    struct arena arena = {.out_of_memory = script->arena.out_of_memory};
    for (uint32_t i = 0; i < pipeline->buffers.count; i++) {
        const struct bound_buffer *bound = &pipeline->buffers.at[i];
        struct buffer buffer = bound->place;
        buffer.bytes = bound->contents->bytes;
        buffer.undefined = bound->contents->undefined;
        buffer.size = (bound->contents->size + 3) / 4 * 4;
        list_push(&arena, &launch->buffers, buffer);
    }
    const struct test_case *test = &pipeline->shader->test;
    struct program program;
    program_load(&program, &arena, test->module.at, test->module.count, &pipeline->options);
    struct outcome outcome = program_run(&arena, &program, launch);
    struct words module = test->module;
    if (outcome.ending.status == STATUS_DEFINED && pipeline->optimized.at) {
        module = pipeline->optimized;
        run_optimized(script, pipeline, &arena, *launch, &outcome);
    }
    if (outcome.ending.status == STATUS_DEFINED) {
        struct job job = {module, test->settings.env, pipeline->options, launch};
        struct device_run run = run_on_device(script->path, script->driver, &job);
        keep_results(script, pipeline, &outcome, run.buffers);
        device_run_free(&run);
        script_spend(script, outcome.fuel_used + test->module.count);
    } else {
        script_conclude(script, EXIT_INCONCLUSIVE, "%s: %s", status_name(outcome.ending.status),
                        describe_ending(outcome.program, outcome.ending).text);
        script->has_stopped = true;
    }
    arena_release(&arena);
}

void read_run(struct script *script)
{
    take(script, "TIMED_EXECUTION");
    const struct pipeline *pipeline = take_named(script, &script->pipelines, "pipeline");
    uint32_t subgroup_size =
        pipeline->subgroup_size ? pipeline->subgroup_size : subject_subgroup_size(script->driver);
    struct launch launch = {.subgroup_size = subgroup_size ? subgroup_size : DEFAULT_SUBGROUP_SIZE,
                            .fuel = script->fuel};
    for (uint32_t axis = 0; axis < 3; axis++)
        launch.workgroups[axis] = take_number(script);
    if (!script->is_dry)
        dispatch(script, pipeline, &launch);
}
