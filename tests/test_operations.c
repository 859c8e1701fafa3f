/* Every operation of the interpreter against a driver, at each width, on edge and random operands.
 * SPVMUT_DRIVER names the driver, and WORKGROUPS how many times 64 sets of operands to try. */
#include "harnesses/interpreter/results.h"
#include "harnesses/targets/vulkan.h"
#include "tests/operation_cases.h"
#include "tests/support.h"

enum {
    INVOCATIONS = 64,
    OPERANDS = 12,
    RESULT_STRIDE = 128
};

static struct driver *driver;

struct number_type {
    bool is_float;
    uint32_t width;
};

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value ? value : otherwise;
}

static void write_header(FILE *text, const struct operation_case *c, struct number_type type)
{
    static const char *const subgroup_kinds[] = {
        "", "Vote", "Arithmetic", "Ballot", "Shuffle", "ShuffleRelative", "Quad"};
    fputs("OpCapability Shader\n", text);
    if (type.width != 32)
        fprintf(text, "OpCapability %s%u\n", type.is_float ? "Float" : "Int", type.width);
    if (type.width < 32)
        fprintf(text, "OpCapability StorageBuffer%uBitAccess\n", type.width);
    for (size_t i = 0; strstr(c->code, "NonUniform") && i < COUNT_OF(subgroup_kinds); i++)
        fprintf(text, "OpCapability GroupNonUniform%s\n", subgroup_kinds[i]);
    if (strstr(c->code, "Clustered"))
        fputs("OpCapability GroupNonUniformClustered\n", text);
    if (strstr(c->code, "Atomic") && type.width == 64)
        fputs("OpCapability Int64Atomics\n", text);
    if (strstr(c->code, "UDot") || strstr(c->code, "SDot"))
        fputs("OpCapability DotProduct\nOpCapability DotProductInputAll\n"
              "OpCapability DotProductInput4x8BitPacked\n"
              "OpExtension \"SPV_KHR_integer_dot_product\"\n",
              text);
    fprintf(text,
            "%%glsl = OpExtInstImport \"GLSL.std.450\"\n OpMemoryModel Logical GLSL450\n"
            "OpEntryPoint GLCompute %%main \"main\" %%id %%in %%words %%out\n"
            "OpExecutionMode %%main LocalSize %u 1 1\n OpDecorate %%id BuiltIn GlobalInvocationId\n"
            "OpDecorate %%in_array ArrayStride %u\n OpDecorate %%words_array ArrayStride 4\n"
            "OpDecorate %%out_array ArrayStride %u\n %s\n",
            INVOCATIONS, type.width / 8, RESULT_STRIDE, c->decorations ? c->decorations : "");
    if (!strcmp(c->result, "M"))
        fputs("OpMemberDecorate %out_block 0 MatrixStride 32\n"
              "OpMemberDecorate %out_block 0 RowMajor\n",
              text);
}

static void write_declarations(FILE *text, const struct operation_case *c, struct number_type type)
{
    const char *const buffers[][2] = {{"in", "T"}, {"words", "uint"}, {"out", c->result}};
    for (uint32_t i = 0; i < COUNT_OF(buffers); i++)
        fprintf(text,
                "OpDecorate %%%s DescriptorSet 0\n OpDecorate %%%s Binding %u\n"
                "OpDecorate %%%s_block Block\n OpMemberDecorate %%%s_block 0 Offset 0\n",
                buffers[i][0], buffers[i][0], i, buffers[i][0], buffers[i][0]);
    fprintf(text, "%%T = %s %u%s\n", type.is_float ? "OpTypeFloat" : "OpTypeInt", type.width,
            type.is_float ? "" : " 0");
    if (type.is_float || type.width != 32)
        fputs("%uint = OpTypeInt 32 0\n %uint3 = OpTypeVector %uint 3\n"
              "%uint2 = OpTypeVector %uint 2\n %uint4 = OpTypeVector %uint 4\n",
              text);
    if (!type.is_float || type.width != 32)
        fputs("%float = OpTypeFloat 32\n %float2 = OpTypeVector %float 2\n"
              "%float4 = OpTypeVector %float 4\n",
              text);
    fputs("%T2 = OpTypeVector %T 2\n %T3 = OpTypeVector %T 3\n %T4 = OpTypeVector %T 4\n"
          "%void = OpTypeVoid\n %fn = OpTypeFunction %void\n %bool = OpTypeBool\n"
          "%bool3 = OpTypeVector %bool 3\n %pair = OpTypeStruct %T %T\n"
          "%id_pointer = OpTypePointer Input %uint3\n %id = OpVariable %id_pointer Input\n",
          text);
    if (type.is_float)
        fputs("%M = OpTypeMatrix %T3 3\n %split = OpTypeStruct %T %uint\n", text);
    for (uint32_t i = 0; i <= OPERANDS; i++)
        fprintf(text, "%%%uu = OpConstant %%uint %u\n", i, i);
    for (uint32_t i = 0; i < COUNT_OF(buffers); i++) {
        const char *name = buffers[i][0];
        fprintf(text, "%%%s_array = OpTypeRuntimeArray %%%s\n", name, buffers[i][1]);
        fprintf(text, "%%%s_block = OpTypeStruct %%%s_array\n", name, name);
        fprintf(text, "%%%s_type = OpTypePointer StorageBuffer %%%s_block\n", name, name);
        fprintf(text, "%%%s_pointer = OpTypePointer StorageBuffer %%%s\n", name, buffers[i][1]);
        fprintf(text, "%%%s = OpVariable %%%s_type StorageBuffer\n", name, name);
    }
}

static void write_main(FILE *text, const struct operation_case *c, struct number_type type)
{
    fprintf(text,
            "%%main = OpFunction %%void None %%fn\n %%entry = OpLabel\n"
            "%%ids = OpLoad %%uint3 %%id\n %%self = OpCompositeExtract %%uint %%ids 0\n"
            "%%base = OpIMul %%uint %%self %%%uu\n",
            OPERANDS);
    for (uint32_t i = 0; i < OPERANDS; i++) {
        char name = (char)('a' + i);
        fprintf(text, "%%index_%c = OpIAdd %%uint %%base %%%uu\n", name, i);
        fprintf(text, "%%at_%c = OpAccessChain %%in_pointer %%in %%0u %%index_%c\n", name, name);
        fprintf(text, "%%%c = OpLoad %%T %%at_%c\n", name, name);
    }
    fprintf(
        text,
        "%%at_n = OpAccessChain %%words_pointer %%words %%0u %%self\n %%n = OpLoad %%uint %%at_n\n"
        "%%lane = OpBitwiseAnd %%uint %%n %%3u\n %%p = OpULessThan %%bool %%lane %%2u\n"
        "%%q = OpULessThan %%bool %%n %%9u\n"
        "%%u = OpCompositeConstruct %%T3 %%a %%b %%c\n %%v = OpCompositeConstruct %%T3 %%d %%e "
        "%%f\n"
        "%%w = OpCompositeConstruct %%T3 %%g %%h %%i\n %%x = OpCompositeConstruct %%T4 %%v %%j\n"
        "%%y = OpCompositeConstruct %%T2 %%k %%l\n %s\n %s\n"
        "%%to = OpAccessChain %%out_pointer %%out %%0u %%self\n OpStore %%to %%r\n"
        "OpReturn\n OpFunctionEnd\n",
        type.is_float ? "%m = OpCompositeConstruct %M %u %v %w" : "", c->code);
}

/* A type may be declared only once, so where %T is %uint or %float, it goes by one name. */
static void rename_type(char *text, const char *name)
{
    size_t length = strlen(name);
    for (char *at = text; (at = strstr(at, name));) {
        memset(at, ' ', length - 2);
        memcpy(at + length - 2, (const char[]){'%', 'T'}, 2);
    }
}

static struct words module_for(const struct operation_case *c, struct number_type type)
{
    char *text;
    size_t size;
    FILE *stream = must(open_memstream(&text, &size));
    write_header(stream, c, type);
    write_declarations(stream, c, type);
    write_main(stream, c, type);
    fclose(stream);
    if (type.width == 32)
        rename_type(text, type.is_float ? "%float" : "%uint");
    struct spvmut_bytes module = from_assembly(text, 5);
    free(text);
    assert_valid(module, "vulkan1.2");
    return words_of(module);
}

/* Half of the invocations mix styles among their operands. */
static void add_buffer(struct arena *arena, struct launch *launch, struct number_type type,
                       uint32_t per_invocation)
{
    uint32_t count = launch->workgroups[0] * INVOCATIONS * per_invocation;
    struct buffer buffer = {.binding = launch->buffers.count, .size = count * type.width / 8};
    buffer.bytes = arena_alloc(arena, buffer.size);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t invocation = i / per_invocation;
        uint32_t style = invocation % 2 ? invocation / 2 : input_word(1, 0, buffer.binding, i) >> 1;
        struct input_set set = {0, style % INPUT_STYLES};
        struct input_place place = {0, buffer.binding, i};
        uint64_t bits = (type.is_float ? input_float : input_integer)(set, place, type.width);
        memcpy(buffer.bytes + i * type.width / 8, &bits, type.width / 8);
    }
    list_push(arena, &launch->buffers, buffer);
}

static uint32_t count_known(const struct outcome *outcome, uint32_t invocations)
{
    uint32_t known = 0;
    for (uint32_t i = 0; i < invocations; i++)
        known += outcome_word(outcome, 2, i * RESULT_STRIDE / 4).certainty <= VALUE_BOUNDED;
    return known;
}

/* Returns whether the driver could run it. */
static bool compare(const struct operation_case *c, struct number_type type, uint32_t *failures)
{
    struct words module = module_for(c, type);
    struct arena arena = {0};
    struct program program;
    program_load(&program, &arena, module.at, module.count, &(struct program_options){0});
    uint32_t workgroups = (uint32_t)strtoul(setting("WORKGROUPS", "4"), NULL, 10);
    /* Lenient, so that an operand that is out of range spoils only its own result. */
    struct launch launch = {.workgroups = {workgroups, 1, 1},
                            .subgroup_size = driver_subgroup_size(driver),
                            .fuel = UINT32_MAX,
                            .lenient = true};
    add_buffer(&arena, &launch, type, OPERANDS);
    add_buffer(&arena, &launch, (struct number_type){false, 32}, 1);
    add_buffer(&arena, &launch, (struct number_type){false, 32}, RESULT_STRIDE / 4);
    struct outcome outcome = program_run(&arena, &program, &launch);
    if (outcome.ending.status != STATUS_DEFINED)
        fail_msg("%s", describe_ending(&program, outcome.ending).text);
    assert_true(count_known(&outcome, workgroups * INVOCATIONS) >= workgroups * 4);

    bool runs = !driver_lacks(driver, module, "vulkan1.2", &program, &launch);
    struct driver_results left = {0};
    runs = runs && driver_run(driver, module, &program, &launch, &left, NULL) == DRIVER_DONE;
    struct buffer *results = results_buffers(left, &launch);
    struct difference difference =
        results ? compare_with_buffers(&outcome, results) : (struct difference){0};
    if (difference.kind && !is_known_driver_fault(driver_name(driver), c)) {
        print_error("%s at %u bits: %s\n", c->code, type.width, difference.how.text);
        ++*failures;
    }
    free(results);
    arena_release(&arena);
    return runs;
}

static void operations_agree(void **state)
{
    struct message why;
    driver = driver_open(setting("SPVMUT_DRIVER", "llvmpipe"), &why);
    if (!driver)
        fail_msg("%s", why.text);
    uint32_t failures = 0;
    uint32_t cases = 0;
    uint32_t compared = 0;
    for (const struct operation_case *c = operation_cases; c->code; c++) {
        for (uint32_t bit = 0; bit < 8; bit++) {
            if (!(c->types >> bit & 1))
                continue;
            cases++;
            compared += compare(c, (struct number_type){bit >= 4, 8U << bit % 4}, &failures);
        }
    }
    print_message("%s ran %u of %u cases\n", driver_name(driver), compared, cases);
    assert_true(compared > cases / 4);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(operations_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
