/* SHADER and SHADER_OPTIMIZATION. */
#include "cli/amber/script.h"
#include "cli/optimize.h"
#include "cli/process.h"
#include "cli/scratch.h"
#include "harnesses/oracles/optimizer.h"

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

/* An optimizer that crashes or writes an invalid module fails the script. */
static void optimize_shader(struct script *script, struct pipeline *pipeline, const char *flags)
{
    struct test_case test = {pipeline->shader->test.module};
    const char *env = pipeline->shader->env;
    snprintf(test.settings.env, sizeof test.settings.env, "%s",
             *env ? env : pipeline->shader->test.settings.env);
    snprintf(test.settings.opt, sizeof test.settings.opt, "%s", flags);
    struct words output;
    struct verdict verdict = optimize_apart(&test, NULL, &output);
    if (output.at)
        verdict = judge_validity(&test, output);
    if (output.at && !verdict.kind) {
        size_t size = output.count * sizeof *output.at;
        pipeline->optimized = (struct words){
            memcpy(arena_alloc(&script->arena, size), output.at, size), output.count};
    } else {
        script_conclude(script, verdict.kind ? EXIT_FINDING : EXIT_INCONCLUSIVE,
                        "spirv-opt: %s: %.400s", verdict.kind ? verdict.kind : "no output",
                        verdict.detail.text);
        script->has_stopped = true;
    }
    free(output.at);
}

void read_optimization(struct script *script, struct pipeline *pipeline)
{
    if (take_named(script, &script->shaders, "shader") != pipeline->shader)
        script_refuse(script, "that shader is not attached yet");
    struct spvmut_settings settings = {0};
    for (end_line(script); !take_end(script);) {
        const char *flag = next_word(script);
        size_t length = strlen(settings.opt);
        if (!optimizer_knows_flags(flag) || length + strlen(flag) + 2 > sizeof settings.opt)
            script_lacks(script, flag);
        sprintf(settings.opt + length, "%s%s", length ? "," : "", flag);
    }
    pipeline->optimized = (struct words){0};
    if (!script->is_dry && *settings.opt)
        optimize_shader(script, pipeline, settings.opt);
}
