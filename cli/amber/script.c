/* A script's commands, in order, and its verdict. */
#include "cli/amber/script.h"

#include "cli/amber/amber.h"
#include "cli/run_report.h"
#include "harnesses/finding.h"

#include <stdio.h>

enum {
    SCRIPT_FUEL = 200000000
};

bool is_amber(const char *path, const char *text)
{
    const char *suffix = strrchr(path, '.');
    return !strncmp(text + strspn(text, " \t\n"), "#!amber", strlen("#!amber")) ||
           (suffix && !strcmp(suffix, ".amber"));
}

void script_spend(struct script *script, uint64_t fuel)
{
    if (fuel < script->fuel) {
        script->fuel -= fuel;
        return;
    }
    script_conclude(script, EXIT_INCONCLUSIVE, "limit: it ran out of fuel");
    script->has_stopped = true;
}

/* The interpreter has every feature, or says so when a shader uses one that it lacks. */
static void skip_requirement(struct script *script)
{
    while (!at_line_end(script))
        next_word(script);
}

static void read_commands(struct script *script, bool is_repeated);

static void read_repetition(struct script *script)
{
    uint32_t count = take_number(script);
    end_line(script);
    const char *start = script->at;
    uint32_t line = script->line;
    if (!count)
        script_refuse(script, "REPEAT needs a count above 0");
    for (uint32_t i = 0; i < (script->is_dry ? 1 : count) && !script->has_stopped; i++) {
        script->at = start;
        script->line = line;
        read_commands(script, true);
        script_spend(script, 100 * (uint64_t)(script->at - start));
    }
}

static void read_commands(struct script *script, bool is_repeated)
{
    static const struct command {
        const char *name;
        void (*read)(struct script *script);
        bool may_repeat;
    } commands[] = {
        {"RUN", read_run, true},
        {"EXPECT", read_expectation, true},
        {"COPY", read_copy, true},
        {"SHADER", read_shader},
        {"BUFFER", read_buffer},
        {"PIPELINE", read_pipeline},
        {"DERIVE_PIPELINE", read_derived_pipeline},
        {"REPEAT", read_repetition},
        {"DEVICE_FEATURE", skip_requirement},
        {"DEVICE_PROPERTY", skip_requirement},
        {"DEVICE_EXTENSION", skip_requirement},
        {"INSTANCE_EXTENSION", skip_requirement},
        {"SET", skip_requirement},
    };
    while (!script->has_stopped && (is_repeated ? !take_end(script) : find_word(script))) {
        const struct command *command = commands;
        while (!((command->may_repeat || !is_repeated) && take(script, command->name)))
            if (++command == commands + COUNT_OF(commands))
                script_lacks(script, next_word(script));
        command->read(script);
        if (!script->has_stopped)
            end_line(script);
    }
}

static json_t *buffers_json(const struct script *script)
{
    json_t *buffers = json_object();
    for (uint32_t i = 0; i < script->buffers.count; i++) {
        const struct named_buffer *buffer = script->buffers.at[i];
        json_t *words = json_array();
        for (uint32_t offset = 0, word; offset < buffer->size; offset += sizeof word) {
            memcpy(&word, buffer->bytes + offset, sizeof word);
            bool is_undefined = memchr(buffer->undefined + offset, true, sizeof word);
            json_array_append_new(words, is_undefined ? json_null() : json_integer(word));
        }
        json_object_set_new(buffers, buffer->name, words);
    }
    return buffers;
}

static void print_verdict(const struct script *script, bool as_json)
{
    const char *status = script->status == EXIT_CLEAN     ? "ok"
                         : script->status == EXIT_FINDING ? "failed"
                                                          : "inconclusive";
    if (as_json)
        print_json(json_pack("{ss so so}", "status", status, "reason",
                             json_ascii(script->reason.text), "buffers", buffers_json(script)));
    else if (script->status == EXIT_CLEAN)
        printf("ok: all expectations hold (%u)\n", script->expectations);
    else
        printf("%s: %s\n", status, script->reason.text);
}

static void read_script(struct script *script)
{
    if (setjmp(*script->arena.out_of_memory))
        refuse("%s: out of memory", script->path);
    read_commands(script, false);
}

int run_amber(const char *path, const char *text, struct panel *driver, bool as_json)
{
    jmp_buf out_of_memory;
    int status = EXIT_CLEAN;
    for (int pass = 0; pass < 2; pass++) {
        struct script script = {.path = path,
                                .at = text,
                                .line = 1,
                                .arena.out_of_memory = &out_of_memory,
                                .driver = driver,
                                .is_dry = !pass,
                                .fuel = subject_fuel(SCRIPT_FUEL)};
        read_script(&script);
        if (!script.shaders.count && !script.buffers.count)
            refuse("%s: it has no shader or buffer", path);
        if (pass)
            print_verdict(&script, as_json);
        status = script.status;
        for (uint32_t i = 0; i < script.shaders.count; i++)
            test_case_free(&((struct shader *)script.shaders.at[i])->test);
        arena_release(&script.arena);
    }
    return status;
}
