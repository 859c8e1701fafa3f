#include "cli/report/amber_script.h"

#include "cli/report/amber_expectations.h"
#include "cli/report/amber_needs.h"
#include "cli/report/stored.h"
#include "cli/report/template.h"
#include "harnesses/drivers/panel.h"
#include "harnesses/support/files.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    TRIED_SETS = 16 * INPUT_SETS,
    SCRIPT_RUN_FUEL = 20000000
};

struct run {
    const json_t *finding;
    struct words module, output; /* a driver has no output */
    struct trial expected, actual;
    uint32_t subgroup_size;
    struct arena arena;
};

/* Amber cannot quote a name. */
static void make_entry_names_plain(struct words module)
{
    for (size_t at = HEADER_WORDS, length; at + 3 < module.count; at += length) {
        length = module.at[at] >> SpvWordCountShift;
        if (!length)
            return;
        if ((module.at[at] & SpvOpCodeMask) != SpvOpEntryPoint)
            continue;
        char *name = (char *)&module.at[at + 3];
        for (char *c = name; *c || c == name; c++)
            if (!isalpha((unsigned char)*c) && (c == name || !isdigit((unsigned char)*c)))
                *c = '_';
    }
}

static bool suits_amber(const struct trial *trial)
{
    for (uint32_t i = 0; i < trial->launch.buffers.count; i++)
        if (trial->launch.buffers.at[i].kind > BUFFER_PUSH_CONSTANTS)
            return false;
    return trial->program.stage == SpvExecutionModelGLCompute && !trial->outcome.is_modelled;
}

/* Amber specializes only constants of 32 bits, so the others keep their defaults. */
static bool goes_wrong(struct run *run, uint32_t entry, struct input_set set)
{
    struct trial_options options = {
        .program.entry_index = entry, .subgroup_size = run->subgroup_size, .fuel = SCRIPT_RUN_FUEL};
    trial_start(&run->expected, run->module, options);
    trial_prepare(&run->expected, set);
    specialization_list all = run->expected.program.specializations;
    for (uint32_t i = 0; i < all.count; i++)
        if (all.at[i].bytes == sizeof(uint32_t))
            list_push(&run->arena, &options.program.specializations, all.at[i]);
    options.keeps_defaults = true;
    trial_start(&run->expected, run->module, options);
    if (!trial_run(&run->expected, set) || !suits_amber(&run->expected))
        return false;
    if (!run->output.at)
        return options.program.specializations.count == all.count &&
               (run->subgroup_size || !run->expected.program.tells_subgroups_apart);
    trial_start(&run->actual, run->output, options);
    trial_repeat(&run->actual, &run->expected);
    return compare_outcomes(&run->expected.outcome, &run->actual.outcome).kind;
}

/* A driver is known to fail only on the finding's own set. */
static bool find_run(struct run *run)
{
    uint32_t first = (uint32_t)json_integer_value(json_object_get(run->finding, "input_set"));
    uint32_t seed = (uint32_t)json_integer_value(json_object_get(run->finding, "inputs"));
    bool freezes = strstr(stored_text(run->finding, "passes"), "--freeze-spec-const");
    for (uint32_t i = 0; i < (run->output.at ? TRIED_SETS : 1); i++) {
        struct input_set set = {seed, i ? i - 1 : first};
        for (uint32_t entry = 0; !entry || entry < run->expected.program.entry_count; entry++)
            if (goes_wrong(run, entry, set) &&
                !(freezes && run->expected.program.specializations.count))
                return true;
    }
    return false;
}

/* A buffer as the wrong run left it, as far as that is known. */
static const uint8_t *seen_contents(struct run *run, uint32_t index)
{
    const struct buffer *buffer = &run->expected.launch.buffers.at[index];
    const struct trial *trial = run->output.at ? &run->actual : &run->expected;
    if (trial->outcome.ending.status != STATUS_DEFINED)
        return NULL;
    uint32_t *words = arena_array(&run->arena, uint32_t, buffer->size / 4);
    const char *actual = stored_text(run->finding, "actual");
    const char *place = strstr(stored_text(run->finding, "place"), "buffer ");
    for (uint32_t i = 0; i < buffer->size / 4; i++) {
        words[i] = (uint32_t)outcome_word(&trial->outcome, index, i).bits;
        if (!run->output.at && place && strcspn(actual, " ") == strlen("0x00000000") &&
            !strcmp(place, place_name(buffer, i * 4, 4).text))
            words[i] = (uint32_t)strtoul(actual, NULL, 16);
    }
    return (const uint8_t *)words;
}

static json_t *name_of(const struct buffer *buffer)
{
    return template_text(
        buffer->kind == BUFFER_PUSH_CONSTANTS ? format("push_constants")
        : buffer->element ? format("buffer_%u_%u_%u", buffer->set, buffer->binding, buffer->element)
                          : format("buffer_%u_%u", buffer->set, buffer->binding));
}

static json_t *describe_buffer(struct run *run, uint32_t index)
{
    const struct launch *launch = &run->expected.launch;
    const struct buffer *buffer = &launch->buffers.at[index];
    json_t *data = json_array();
    for (uint32_t at = 0, left; (left = buffer->size / 4 - at); at += left) {
        left = left < AMBER_LINE_WORDS ? left : AMBER_LINE_WORDS;
        json_array_append_new(data, amber_words((const uint32_t *)buffer->bytes + at, left));
    }
    /* An array of descriptors is bound once, with its first element. */
    json_t *bound = json_array();
    const struct buffer *element;
    for (uint32_t i = 0;
         !buffer->element && (element = launch_buffer(launch, buffer->set, buffer->binding, i));
         i++)
        json_array_append_new(bound, name_of(element));
    bool is_storage = buffer->kind == BUFFER_STORAGE;
    return json_pack(
        "{so so so sb sb sb ss sI sI so*}", "name", name_of(buffer), "data", data, "bound", bound,
        "is_bound", !buffer->element, "is_array", json_array_size(bound) > 1, "is_pushed",
        buffer->kind == BUFFER_PUSH_CONSTANTS, "type", is_storage ? "storage" : "uniform", "set",
        (json_int_t)buffer->set, "binding", (json_int_t)buffer->binding, "expectations",
        is_storage ? amber_expectations(&run->expected, index, seen_contents(run, index)) : NULL);
}

/* Amber gives a shader the latest version of its environment. */
static json_t *env_keeping_version(const char *env, struct words module)
{
    return template_text(env_is_known(env) && env_latest_version(env) == module.at[1]
                             ? format("%.*s", (int)strcspn(env, " \t\n#"), env)
                             : format("spv1.%u", module.at[1] >> 8 & 0xff));
}

static json_t *describe_run(struct run *run, struct words shader)
{
    const struct program *program = &run->expected.program;
    json_t *buffers = json_array();
    for (uint32_t i = 0; i < run->expected.launch.buffers.count; i++)
        json_array_append_new(buffers, describe_buffer(run, i));
    json_t *constants = json_array();
    for (uint32_t i = 0; i < program->specializations.count; i++)
        json_array_append_new(
            constants, json_pack("{sI sI}", "id", (json_int_t)program->specializations.at[i].id,
                                 "bits", (json_int_t)program->specializations.at[i].bits));
    json_t *script = json_deep_copy(run->finding);
    json_object_update_new(
        script, json_pack("{so so ss so so sb si}", "shader",
                          template_text(disassemble(shader, &(struct message){""})), "shader_env",
                          env_keeping_version(stored_text(run->finding, "env"), shader), "entry",
                          program->entry_point, "buffers", buffers, "constants", constants,
                          "has_subgroups", program->tells_subgroups_apart, "subgroup_size",
                          run->expected.launch.subgroup_size));
    int vulkan_minor =
        1 + (shader.at[1] >= SPIRV_VERSION(1, 4)) + (shader.at[1] >= SPIRV_VERSION(1, 6));
    json_object_set_new(script, "vulkan_minor", json_integer(vulkan_minor));
    amber_add_needs(script, shader, program->tells_subgroups_apart && run->output.at);
    return script;
}

static uint32_t subgroup_size_of(const char *driver)
{
    struct panel *panel = panel_open(driver, &(struct message){""});
    uint32_t size = panel ? panel->drivers[0].subgroup_size : 0;
    if (panel)
        panel_close(panel);
    return size;
}

/* The process ends after it, so it frees nothing. */
void amber_write_script(const struct report_job *job)
{
    static struct run run;
    run.finding = job->finding;
    run.module = stored_module(job->folder, "module.spv").module;
    run.output = stored_module(job->to, "output.spv").module;
    bool is_driver = stored_is(run.finding, "is_vulkan");
    const char *passes = stored_text(run.finding, "passes");
    if (is_driver == (run.output.at != NULL) || passes[strcspn(passes, " \t\r\n#()\\\"")] ||
        !test_case_validate(&(struct test_case){run.module}))
        return;
    run.subgroup_size = is_driver ? subgroup_size_of(stored_text(run.finding, "culprit")) : 0;
    make_entry_names_plain(run.module);
    make_entry_names_plain(run.output);
    if (!find_run(&run))
        return;
    json_t *script =
        describe_run(&run, stored_is(run.finding, "is_command") ? run.output : run.module);
    char *text = template_fill(AMBER_SCRIPT, script);
    stored_write(job->to, AMBER_SCRIPT, text, strlen(text));
    free(text);
    json_decref(script);
}
