/* SHADER and SHADER_OPTIMIZATION. */
#include "cli/amber/script.h"
#include "cli/probe.h"
#include "cli/process.h"
#include "cli/scratch.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    GLSLANG_SECONDS = 60,
    MAX_GLSLANG_LOG = 1 << 20
};

static struct words compile_glsl(struct script *script, const char *text, const char *env)
{
    struct path source = scratch_path("shader.comp");
    struct path binary = scratch_path("shader.spv");
    struct path log_path = scratch_path("log");
    write_output(source.text, (struct spvmut_bytes){(const uint8_t *)text, strlen(text)});
    /* Subgroups need 1.3, and test suites often choose the version outside the script. */
    uint32_t minor = *env ? env_latest_version(env) >> 8 & 0xff : 3;
    char *version = format("spirv1.%u", minor < 3 ? 3 : minor);
    const char *const argv[] = {
        "glslangValidator", "--quiet", "-V", "--target-env", version, source.text, "-o",
        binary.text,        NULL};
    int status =
        process_finish(process_start(argv, (const char *[]){NULL}, log_path.text), GLSLANG_SECONDS);
    free(version);
    if (status == PROCESS_NOT_STARTED)
        script_refuse(script, "GLSL needs glslangValidator (install glslang-tools)");
    size_t size;
    char *bytes = read_file(status ? log_path.text : binary.text,
                            status ? MAX_GLSLANG_LOG : SPVMUT_MAX_MODULE_BYTES, &size);
    if (status || !bytes)
        script_refuse(script, "glslangValidator refused the shader: %.400s", bytes ? bytes : "");
    return (struct words){(uint32_t *)bytes, size / sizeof(uint32_t)};
}

static struct words assemble_shader(struct script *script, const char *text, const char *env,
                                    uint32_t first_line)
{
    struct words module;
    struct message why;
    size_t line;
    if (!assemble(text, &module, &line, &why)) {
        script->line = first_line + (uint32_t)line;
        script_refuse(script, "not SPIR-V assembly (%.200s)", why.text);
    }
    choose_version(module, 0, env);
    return module;
}

void read_shader(struct script *script)
{
    take_required(script, "compute");
    struct shader *shader = declare_named(script, &script->shaders, sizeof *shader);
    bool is_glsl = take(script, "GLSL");
    if (!is_glsl)
        take_required(script, "SPIRV-ASM");
    const char *env = take(script, "TARGET_ENV") ? next_word(script) : "";
    if (*env && !env_is_known(env))
        script_lacks(script, env);
    shader->env = env;
    uint32_t first_line = script->line;
    const char *text = take_block(script);
    if (script->is_dry)
        return;
    shader->test.module =
        is_glsl ? compile_glsl(script, text, env) : assemble_shader(script, text, env, first_line);
    char *name = format("%s:%u", script->path, first_line);
    require_valid(name, &shader->test);
    free(name);
}

/* An optimizer that crashes or writes an invalid module fails the script. The probe has no fuel
 * to compare values, which is the expectations' job. */
static void optimize_shader(struct script *script, struct pipeline *pipeline,
                            struct question *question)
{
    const struct shader *shader = pipeline->shader;
    question->test.module = shader->test.module;
    snprintf(question->test.settings.env, sizeof question->test.settings.env, "%s",
             *shader->env ? shader->env : shader->test.settings.env);
    struct probe probe = {{TARGET_OPTIMIZER}};
    struct verdict verdict = probe_ask(&probe, question).verdict;
    size_t size = probe.output.count * sizeof(uint32_t);
    if (size && !verdict.kind) {
        pipeline->optimized = probe.output;
        pipeline->optimized.at = memcpy(arena_alloc(&script->arena, size), probe.output.at, size);
    } else {
        script_conclude(script, verdict.kind ? EXIT_FINDING : EXIT_INCONCLUSIVE,
                        "spirv-opt: %s: %.400s", verdict.kind ? verdict.kind : "no output",
                        verdict.detail.text);
        script->has_stopped = true;
    }
    probe_close(&probe);
}

void read_optimization(struct script *script, struct pipeline *pipeline)
{
    if (take_named(script, &script->shaders, "shader") != pipeline->shader)
        script_refuse(script, "that shader is not attached yet");
    struct question question = {.sets = 1};
    char *flags = question.passes.text;
    for (end_line(script); !take_end(script);) {
        const char *flag = next_word(script);
        size_t length = strlen(flags);
        if (!optimizer_knows_flags(flag) || length + strlen(flag) + 2 > sizeof question.passes.text)
            script_lacks(script, flag);
        sprintf(flags + length, "%s%s", length ? "," : "", flag);
    }
    pipeline->optimized = (struct words){0};
    if (!script->is_dry && *flags)
        optimize_shader(script, pipeline, &question);
}
