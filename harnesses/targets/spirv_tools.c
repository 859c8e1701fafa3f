/* All use of SPIRV-Tools' C interface. In 2023.1 its header defines a variable, so only one C
 * file of a program can include it. */
#include "harnesses/targets/spirv_tools.h"

#include "harnesses/support/files.h"
#include "mutator/ir/module.h"

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *flag;
    void (*set)(spv_validator_options options, bool value);
} switches[] = {
    {"--allow-localsizeid", spvValidatorOptionsSetAllowLocalSizeId},
    {"--before-hlsl-legalization", spvValidatorOptionsSetBeforeHlslLegalization},
    {"--relax-block-layout", spvValidatorOptionsSetRelaxBlockLayout},
    {"--relax-logical-pointer", spvValidatorOptionsSetRelaxLogicalPointer},
    {"--relax-struct-store", spvValidatorOptionsSetRelaxStoreStruct},
    {"--scalar-block-layout", spvValidatorOptionsSetScalarBlockLayout},
    {"--skip-block-layout", spvValidatorOptionsSetSkipBlockLayout},
    {"--uniform-buffer-standard-layout", spvValidatorOptionsSetUniformBufferStandardLayout},
    {"--workgroup-scalar-block-layout", spvValidatorOptionsSetWorkgroupScalarBlockLayout},
};

/* SPIRV-Tools ignores whatever follows a name that it knows, so the last letter must matter. */
bool env_is_known(const char *env)
{
    spv_target_env target;
    spv_target_env shorter_target;
    char *shorter = format("%.*s", (int)strlen(env) - 1, env);
    bool is_known = spvParseTargetEnv(env, &target) &&
                    !(spvParseTargetEnv(shorter, &shorter_target) && shorter_target == target);
    free(shorter);
    return is_known;
}

/* The assembler writes this version, and nothing else in the C interface tells it. */
uint32_t env_latest_version(const char *env)
{
    spv_target_env target = SPV_ENV_UNIVERSAL_1_0;
    spvParseTargetEnv(env, &target);
    spv_context context = spvContextCreate(target);
    spv_binary header = NULL;
    uint32_t version = spvTextToBinary(context, "", 0, &header, NULL) ? 0 : header->code[1];
    spvBinaryDestroy(header);
    spvContextDestroy(context);
    return version;
}

/* Vulkan's come first, lowest to highest. */
static const struct env_range {
    const char *name;
    uint32_t first_minor, last_minor;
} envs[] = {
    {"vulkan1.0", 0, 0}, {"vulkan1.1", 0, 3}, {"vulkan1.1spv1.4", 4, 4}, {"vulkan1.2", 0, 5},
    {"vulkan1.3", 0, 6}, {"spv1.0", 0, 0},    {"spv1.1", 1, 1},          {"spv1.2", 2, 2},
    {"spv1.3", 3, 3},    {"spv1.4", 4, 4},    {"spv1.5", 5, 5},          {"spv1.6", 6, 255},
};

static bool takes_version_of(const struct env_range *env, struct words module)
{
    uint32_t minor = module.count > 1 ? module.at[1] >> 8 & 0xff : 0;
    return minor >= env->first_minor && minor <= env->last_minor;
}

const char *env_lowest_accepting(struct words module, struct message *why)
{
    for (size_t i = 0; i < COUNT_OF(envs); i++)
        if (takes_version_of(&envs[i], module) && validate(module, envs[i].name, "", why))
            return envs[i].name;
    return NULL;
}

const char *env_lowest_vulkan(struct words module)
{
    const struct env_range *env = envs;
    while (!takes_version_of(env, module) && !strncmp(env[1].name, "vulkan", strlen("vulkan")))
        env++;
    return env->name;
}

static void apply_flags(const char *flags, spv_validator_options options, spv_target_env *target)
{
    static const char env_flag[] = "--target-env=";
    while (*flags) {
        size_t length = strcspn(flags, ",");
        spv_target_env named;
        if (!strncmp(flags, env_flag, sizeof env_flag - 1) &&
            spvParseTargetEnv(flags + sizeof env_flag - 1, &named))
            *target = named;
        for (size_t i = 0; i < COUNT_OF(switches); i++)
            if (strlen(switches[i].flag) == length && !memcmp(switches[i].flag, flags, length))
                switches[i].set(options, true);
        flags += length + (flags[length] == ',');
    }
}

/* A source language means nothing, but a validator refuses one that is newer than itself. Returns a
 * copy in which those after HLSL are unknown, or NULL if there are none. */
static uint32_t *without_new_languages(struct words module)
{
    uint32_t *copy = NULL;
    for (size_t at = HEADER_WORDS, length; at + 1 < module.count; at += length) {
        SpvOp op = module.at[at] & SpvOpCodeMask;
        length = module.at[at] >> SpvWordCountShift;
        if (!length || op == SpvOpFunction)
            break;
        if (op != SpvOpSource || length < 2 || module.at[at + 1] <= SpvSourceLanguageHLSL)
            continue;
        size_t size = module.count * sizeof *copy;
        copy = copy ? copy : memcpy(must(malloc(size)), module.at, size);
        copy[at + 1] = SpvSourceLanguageUnknown;
    }
    return copy;
}

bool validate(struct words module, const char *env, const char *flags, struct message *why)
{
    spv_target_env target;
    if (!spvParseTargetEnv(env, &target)) {
        snprintf(why->text, sizeof why->text, "unknown target environment '%s'", env);
        return false;
    }
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetFriendlyNames(options, false);
    apply_flags(flags, options, &target);

    spv_context context = spvContextCreate(target);
    uint32_t *copy = without_new_languages(module);
    spv_const_binary_t binary = {copy ? copy : module.at, module.count};
    spv_diagnostic diagnostic = NULL;
    bool is_valid = spvValidateWithOptions(context, options, &binary, &diagnostic) == SPV_SUCCESS;
    snprintf(why->text, sizeof why->text, "%s", diagnostic ? diagnostic->error : "");
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    spvValidatorOptionsDestroy(options);
    free(copy);
    return is_valid;
}

bool assemble(const char *text, struct words *module, size_t *line, struct message *why)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    bool assembled = spvTextToBinaryWithOptions(context, text, strlen(text),
                                                SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS,
                                                &binary, &diagnostic) == SPV_SUCCESS;
    if (assembled) {
        size_t size = binary->wordCount * sizeof *binary->code;
        *module = (struct words){memcpy(must(malloc(size)), binary->code, size), binary->wordCount};
    }
    *line = diagnostic ? diagnostic->position.line + 1 : 1;
    snprintf(why->text, sizeof why->text, "%s", diagnostic ? diagnostic->error : "");
    spvDiagnosticDestroy(diagnostic);
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    return assembled;
}

char *disassemble(struct words module, struct message *why)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    spv_diagnostic diagnostic = NULL;
    char *copy = NULL;
    if (spvBinaryToText(context, module.at, module.count, SPV_BINARY_TO_TEXT_OPTION_NONE, &text,
                        &diagnostic) == SPV_SUCCESS)
        copy = must(strndup(text->str, text->length));
    snprintf(why->text, sizeof why->text, "%s", diagnostic ? diagnostic->error : "");
    spvDiagnosticDestroy(diagnostic);
    spvTextDestroy(text);
    spvContextDestroy(context);
    return copy;
}

static bool is_padded_well(const spv_parsed_operand_t *operand, uint32_t last_word)
{
    if (operand->type == SPV_OPERAND_TYPE_LITERAL_STRING) {
        while (last_word & 0xff)
            last_word >>= 8;
        return !last_word;
    }
    uint32_t used = operand->number_bit_width % 32;
    if (operand->number_kind == SPV_NUMBER_NONE || !used)
        return true;
    bool is_negative = operand->number_kind == SPV_NUMBER_SIGNED_INT && last_word >> (used - 1) & 1;
    return (is_negative ? ~last_word : last_word) >> used == 0;
}

static spv_result_t check_padding(void *all_are, const spv_parsed_instruction_t *inst)
{
    for (uint32_t i = 0; i < inst->num_operands; i++) {
        const spv_parsed_operand_t *operand = &inst->operands[i];
        *(bool *)all_are &=
            is_padded_well(operand, inst->words[operand->offset + operand->num_words - 1]);
    }
    return SPV_SUCCESS;
}

bool literals_are_padded_well(struct words module)
{
    bool all_are = true;
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spvBinaryParse(context, &all_are, module.at, module.count, NULL, check_padding, NULL);
    spvContextDestroy(context);
    return all_are;
}

int tools_release_year(void)
{
    return (int)strtol(spvSoftwareVersionString() + strlen("v"), NULL, 10);
}

const char *tools_version(void)
{
    return spvSoftwareVersionString();
}
