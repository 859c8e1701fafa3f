#include "cli/input.h"

#include "cli/text.h"
#include "mutator/ir/binary.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

bool input_is_binary(const struct input *input)
{
    /* A file may be cut even inside the magic number. */
    const uint32_t magic[] = {SpvMagicNumber, __builtin_bswap32(SpvMagicNumber)};
    size_t length = input->size < sizeof *magic ? input->size : sizeof *magic;
    return !memcmp(input->data, &magic[0], length) || !memcmp(input->data, &magic[1], length);
}

static uint32_t version_of(const struct input *input)
{
    const uint32_t *header = (const uint32_t *)input->data;
    return header[0] == SpvMagicNumber ? header[1] : __builtin_bswap32(header[1]);
}

void choose_version(struct words module, uint32_t stated, const char *env)
{
    uint32_t latest = *env ? env_latest_version(env) : SPIRV_VERSION(1, 6);
    struct message why;
    if (stated || *env) {
        module.at[1] = stated && stated < latest ? stated : latest;
        return;
    }
    module.at[1] = SPIRV_VERSION(1, 0);
    while (module.at[1] < latest && !env_lowest_accepting(module, &why))
        module.at[1] += SPIRV_VERSION(0, 1);
}

static void check_env(const char *path, const char *env)
{
    if (*env && (strlen(env) >= sizeof((struct spvmut_settings){0}).env || !env_is_known(env)))
        refuse("%s: unknown target environment '%s' (spirv-val --help lists them)", path, env);
}

struct input read_bytes(const char *path)
{
    struct input input = {0};
    input.data = (uint8_t *)read_file(path, SPVMUT_MAX_MODULE_BYTES, &input.size);
    if (!input.data && errno == EFBIG)
        refuse("%s: it is larger than the limit of %zu MiB", path, SPVMUT_MAX_MODULE_BYTES >> 20);
    if (!input.data)
        refuse("%s: cannot read it (%s)", path, strerror(errno));
    return input;
}

struct input read_input(const char *path, const char *env)
{
    return input_as_module(path, read_bytes(path), env);
}

struct input read_donor(const char *path)
{
    if (!path)
        return (struct input){0};
    struct input donor = read_input(path, NULL);
    struct message report;
    struct spvmut *reader = open_mutator((struct spvmut_options){.steps = "0"}, &report);
    if (spvmut_mutate(reader, donor.data, donor.size, SIZE_MAX, 0, &(struct spvmut_bytes){0}))
        refuse("%s: %s", path, report.text);
    spvmut_destroy(reader);
    return donor;
}

struct input input_as_module(const char *path, struct input input, const char *env)
{
    struct assembly text = {0};
    if (!input_is_binary(&input)) {
        text = read_assembly(path, (char *)input.data, input.size);
        free(input.data);
        input.data = (uint8_t *)text.module.at;
        input.size = text.module.count * sizeof(uint32_t);
        text.module.at[1] = text.version ? text.version : text.module.at[1];
    }
    struct message report;
    struct spvmut *mutator = open_mutator((struct spvmut_options){0}, &report);
    if (spvmut_read_settings(mutator, input.data, input.size, &input.settings))
        refuse("%s: %s", path, report.text);

    /* A marker may name an environment that only a newer SPIRV-Tools knows. */
    if (!env && !*input.settings.env)
        env = text.env;
    check_env(path, env ? env : "");
    if (text.module.at)
        choose_version(text.module, text.version,
                       env                                ? env
                       : env_is_known(input.settings.env) ? input.settings.env
                                                          : "");
    if (env && *env && strcmp(env, input.settings.env) != 0) {
        if (version_of(&input) > env_latest_version(env))
            refuse("%s: it is SPIR-V 1.%u, which %s does not take", path,
                   version_of(&input) >> 8 & 0xff, env);
        snprintf(input.settings.env, sizeof input.settings.env, "%.31s", env);
        struct spvmut_bytes marked;
        if (spvmut_write_settings(mutator, input.data, input.size, &input.settings, &marked))
            refuse("%s: %s", path, report.text);
        input.data = memcpy(must(realloc(input.data, marked.size)), marked.data, marked.size);
        input.size = marked.size;
    }
    spvmut_destroy(mutator);
    return input;
}
