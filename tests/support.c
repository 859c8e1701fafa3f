#include "tests/support.h"

#include "harnesses/oracles/refinement.h"

#include "mutator/ir/binary.h"

#include <glob.h>

struct message last_report;

static jmp_buf no_memory;
static struct arena kept = {.out_of_memory = &no_memory};

struct spvmut_bytes keep(struct spvmut_bytes bytes)
{
    return (struct spvmut_bytes){memcpy(arena_alloc(&kept, bytes.size), bytes.data, bytes.size),
                                 bytes.size};
}

struct words words_of(struct spvmut_bytes bytes)
{
    return (struct words){(uint32_t *)bytes.data, bytes.size / sizeof(uint32_t)};
}

bool same_bytes(struct spvmut_bytes a, struct spvmut_bytes b)
{
    return a.size == b.size && !memcmp(a.data, b.data, a.size);
}

struct spvmut_bytes big_endian(struct spvmut_bytes bytes)
{
    struct spvmut_bytes copy = keep(bytes);
    words_swap_bytes(words_of(copy).at, (uint32_t)words_of(copy).count);
    return copy;
}

const struct seed *seeds(size_t *count)
{
    static struct seed *all;
    static glob_t paths;
    if (!all) {
        assert_int_equal(glob("share/spirv-mutate/seeds/*.spv", 0, NULL, &paths), 0);
        all = arena_array(&kept, struct seed, paths.gl_pathc);
        for (size_t i = 0; i < paths.gl_pathc; i++) {
            size_t size;
            uint8_t *data = must(read_file(paths.gl_pathv[i], SPVMUT_MAX_MODULE_BYTES, &size));
            all[i] = (struct seed){strrchr(paths.gl_pathv[i], '/') + 1,
                                   keep((struct spvmut_bytes){data, size})};
            assert_int_equal(spvmut_read_settings(harness_mutator(), data, size, &all[i].settings),
                             SPVMUT_OK);
            free(data);
        }
    }
    *count = paths.gl_pathc;
    return all;
}

struct spvmut_bytes seed_named(const char *name)
{
    size_t count;
    const struct seed *all = seeds(&count);
    for (size_t i = 0; i < count; i++)
        if (!strcmp(all[i].name, name))
            return all[i].bytes;
    fail_msg("there is no seed %s", name);
    abort();
}

struct spvmut_bytes from_assembly(const char *text, uint32_t minor_version)
{
    struct words module;
    struct message why;
    size_t line;
    if (!assemble(text, &module, &line, &why))
        fail_msg("line %zu: %s", line, why.text);
    module.at[1] = SPIRV_VERSION(1, minor_version);
    struct spvmut_bytes bytes =
        keep((struct spvmut_bytes){(uint8_t *)module.at, module.count * sizeof(uint32_t)});
    free(module.at);
    return bytes;
}

struct spvmut_bytes shader(const char *declarations, const char *body, const char *functions)
{
    char *text = format("OpCapability Shader\n"
                        "OpMemoryModel Logical GLSL450\n"
                        "OpEntryPoint GLCompute %%main \"main\" %%index\n"
                        "OpExecutionMode %%main LocalSize 1 1 1\n"
                        "OpDecorate %%index BuiltIn LocalInvocationIndex\n"
                        "%%void = OpTypeVoid\n"
                        "%%void_fn = OpTypeFunction %%void\n"
                        "%%bool = OpTypeBool\n"
                        "%%uint = OpTypeInt 32 0\n"
                        "%%true = OpConstantTrue %%bool\n"
                        "%%false = OpConstantFalse %%bool\n"
                        "%%0u = OpConstant %%uint 0\n"
                        "%%1u = OpConstant %%uint 1\n"
                        "%%2u = OpConstant %%uint 2\n"
                        "%%input = OpTypePointer Input %%uint\n"
                        "%%index = OpVariable %%input Input\n"
                        "%s\n"
                        "%%main = OpFunction %%void None %%void_fn\n"
                        "%%entry = OpLabel\n"
                        "%%x = OpLoad %%uint %%index\n"
                        "%%c = OpIEqual %%bool %%x %%1u\n"
                        "%s\n"
                        "OpFunctionEnd\n"
                        "%s\n",
                        declarations, body, functions);
    struct spvmut_bytes bytes = from_assembly(text, 3);
    free(text);
    return bytes;
}

static void keep_report(void *user, const char *message)
{
    snprintf(last_report.text, sizeof last_report.text, "%s", message);
}

struct spvmut *mutator_with(struct spvmut_options options)
{
    static LIST(struct spvmut *) all;
    options.check = true;
    options.report = keep_report;
    return list_push(&kept, &all, spvmut_create(&options));
}

struct spvmut_bytes mutant_of(struct spvmut *mutator, struct spvmut_bytes module, uint64_t seed)
{
    struct spvmut_bytes mutant;
    if (spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, seed, &mutant) != SPVMUT_OK)
        fail_msg("seed %llu: %s", (unsigned long long)seed, last_report.text);
    return keep(mutant);
}

void assert_valid(struct spvmut_bytes module, const char *env)
{
    struct message why;
    if (!validate(words_of(module), env, "", &why))
        fail_msg("invalid: %s", why.text);
}

static bool assert_no_finding(struct verdict verdict)
{
    if (verdict.kind)
        fail_msg("%s", verdict.detail.text);
    return verdict.is_conclusive;
}

bool assert_refines(struct spvmut_bytes original, struct spvmut_bytes mutant, uint32_t input_seed)
{
    return assert_no_finding(judge_equivalence(words_of(original), words_of(mutant), input_seed));
}

bool assert_stays_defined(struct spvmut_bytes original, struct spvmut_bytes mutant,
                          uint32_t input_seed)
{
    return assert_no_finding(judge_definedness(words_of(original), words_of(mutant), input_seed));
}

void assert_reported(const char *part)
{
    if (!strstr(last_report.text, part))
        fail_msg("'%s' is not in the report '%s'", part, last_report.text);
}

size_t count_of_op(struct spvmut_bytes module, SpvOp op)
{
    struct words words = words_of(module);
    size_t count = 0;
    for (size_t at = HEADER_WORDS; at < words.count; at += words.at[at] >> SpvWordCountShift)
        count += (words.at[at] & SpvOpCodeMask) == op;
    return count;
}

struct module *parsed(struct spvmut_bytes bytes)
{
    static struct arena scratch = {.out_of_memory = &no_memory};
    struct binary binary;
    struct id_table ids;
    struct problem problem;
    assert_true(binary_read(&kept, bytes.data, bytes.size, &binary, &problem));
    struct module *module = module_parse(&kept, &scratch, binary, &ids, &problem);
    if (!module)
        fail_msg("%s", problem.text);
    facts_load(module, &ids, facts_unseal(binary));
    return module;
}
