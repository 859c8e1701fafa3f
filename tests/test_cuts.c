/* The reducer's cuts pile up on modules that earlier ones have damaged, and must survive that. */
#include "cli/reduce/cuts.h"
#include "cli/reduce/parsed.h"
#include "mutator/ir/decorations.h"
#include "tests/support.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

enum {
    MOST_CUTS = 64
};

static bool has_worked[MOST_CUTS];

/* At every `stride`-th instruction, from the end. */
static void sweep(const struct cut *cut, uint32_t variant, struct words original, uint32_t stride)
{
    static struct parsed parsed;
    struct module *module = parsed_load(&parsed, original);
    assert_non_null(module);
    inst_list sites = {0};
    foreach_inst_in_module (inst, module)
        list_push(module->arena, &sites, inst);
    bool has_cut = false;
    for (uint32_t i = sites.count; i--;)
        if (i % stride == 0 && !inst_is_removed(sites.at[i]))
            has_cut |= cut->apply(module, sites.at[i], variant);
    struct test_case result = {parsed_emit(module)};
    if (!has_cut)
        assert_true(words_are_equal(result.module, original));
    else if (!has_worked[cut - cuts])
        has_worked[cut - cuts] = test_case_validate(&result);
}

static void each_cut_gives_a_valid_module_somewhere(void **state)
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){.steps = "60"});
    size_t count;
    const struct seed *all = seeds(&count);
    for (size_t i = 0; i < count; i++) {
        struct words module = words_of(mutant_of(mutator, all[i].bytes, i));
        for (const struct cut *cut = cuts; cut->apply; cut++)
            for (uint32_t stride = 1; stride < 200; stride = 7 * stride + 4)
                sweep(cut, (uint32_t)(i % cut->variants), module, stride);
    }
    for (const struct cut *cut = cuts; cut->apply; cut++)
        if (!has_worked[cut - cuts])
            fail_msg("cut %td never does", cut - cuts);
    spvmut_destroy(mutator);
}

/* NULL unless the cut applies, and spirv-val accepts the result. */
static struct module *cut_once(struct words original, const struct cut *cut, uint32_t variant,
                               uint32_t place)
{
    static struct parsed parsed;
    struct module *module = parsed_load(&parsed, original);
    struct inst *site = module->nothing.next;
    while (place--)
        site = site->next;
    if (!cut->apply(module, site, variant))
        return NULL;
    return validate(parsed_emit(module), "vulkan1.3", "", &(struct message){""}) ? module : NULL;
}

static void check_every_cut(struct spvmut_bytes original, void (*check)(struct module *module))
{
    uint32_t count = parsed(original)->inst_count;
    uint32_t accepted = 0;
    for (const struct cut *cut = cuts; cut->apply; cut++) {
        for (uint32_t i = 0; i < count * cut->variants; i++) {
            struct module *module = cut_once(words_of(original), cut, i / count, i % count);
            accepted += module != NULL;
            if (module)
                check(module);
        }
    }
    assert_true(accepted);
}

#define MAIN "%main = OpFunction %void None %fn\n%entry = OpLabel\n"
#define END "OpReturn\nOpFunctionEnd\n"
#define TYPES "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n"

static void inputs_are_built_in(struct module *module)
{
    foreach_inst_in_module (inst, module)
        if (inst->op == SpvOpVariable && inst->words[0] == SpvStorageClassInput)
            assert_non_null(annotation_of_kind(inst, SpvDecorationBuiltIn));
}

static void an_input_keeps_its_built_in(void **state)
{
    check_every_cut(from_assembly("OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                                  "OpEntryPoint GLCompute %main \"main\" %index\n"
                                  "OpExecutionMode %main LocalSize 1 1 1\n"
                                  "OpDecorate %index BuiltIn LocalInvocationIndex\n" TYPES
                                  "%pointer = OpTypePointer Input %uint\n"
                                  "%index = OpVariable %pointer Input\n" MAIN
                                  "%value = OpLoad %uint %index\n" END,
                                  3),
                    inputs_are_built_in);
}

/* The interpreter refuses an empty workgroup, and an empty array that it meets. */
static void nothing_is_empty(struct module *module)
{
    static struct trial trial;
    trial_start(&trial, parsed_emit(module), (struct trial_options){.fuel = 10000});
    trial_run(&trial, (struct input_set){0});
    if (trial.outcome.ending.status == STATUS_UNSUPPORTED)
        fail_msg("%s", describe_ending(&trial.program, trial.outcome.ending).text);
}

static void lengths_stay_positive(void **state)
{
    check_every_cut(shader("%none = OpSpecConstantOp %uint ISub %1u %1u\n"
                           "%three = OpSpecConstant %uint 3\n"
                           "%half = OpSpecConstantOp %uint UDiv %three %2u\n"
                           "%length = OpSpecConstantOp %uint IMul %half %2u\n"
                           "%array = OpTypeArray %uint %length\n"
                           "%to_array = OpTypePointer Private %array\n"
                           "%table = OpVariable %to_array Private\n",
                           "%whole = OpLoad %array %table\nOpReturn\n", ""),
                    nothing_is_empty);
    check_every_cut(from_assembly("OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                                  "OpEntryPoint GLCompute %main \"main\"\n"
                                  "OpExecutionModeId %main LocalSizeId %1 %1 %1\n" TYPES
                                  "%z = OpConstant %uint 0\n%1 = OpConstant %uint 1\n" MAIN END,
                                  6),
                    nothing_is_empty);
}

static void plain_composites_are_plain(struct module *module)
{
    foreach_inst_in_module (inst, module)
        for (uint32_t i = 0; inst->op == SpvOpConstantComposite && i < inst->word_count; i++)
            assert_int_not_equal(operand(inst, i)->op, SpvOpSpecConstant);
}

static void a_plain_composite_holds_no_specialization(void **state)
{
    check_every_cut(shader("%float = OpTypeFloat 32\n%pair = OpTypeVector %float 2\n"
                           "%special = OpSpecConstant %float 3\n%plain = OpConstant %float 4\n"
                           "%a = OpConstantComposite %pair %plain %plain\n"
                           "%b = OpSpecConstantComposite %pair %special %plain\n",
                           "OpReturn\n", ""),
                    plain_composites_are_plain);
}

static void definitions_name_functions(struct module *module)
{
    foreach_inst_in_module (inst, module)
        if (inst->op == SpvOpExtInst && inst->block)
            assert_int_equal(operand(inst, 2)->words[1],
                             NonSemanticShaderDebugInfo100DebugFunction);
}

static void debug_information_keeps_its_kinds(void **state)
{
    check_every_cut(
        from_assembly("OpCapability Shader\nOpExtension \"SPV_KHR_non_semantic_info\"\n"
                      "%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n"
                      "OpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n"
                      "OpExecutionMode %main LocalSize 1 1 1\n%s = OpString \"a\"\n" TYPES
                      "%1 = OpConstant %uint 1\n%file = OpExtInst %void %debug DebugSource %s %s\n"
                      "%unit = OpExtInst %void %debug DebugCompilationUnit %1 %1 %file %1\n"
                      "%type = OpExtInst %void %debug DebugTypeFunction %1 %void\n"
                      "%f = OpExtInst %void %debug DebugFunction %s %type %file %1 %1 %unit %s %1 "
                      "%1\n" MAIN
                      "%d = OpExtInst %void %debug DebugFunctionDefinition %f %main\n" END,
                      3),
        definitions_name_functions);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_cut_gives_a_valid_module_somewhere),
        cmocka_unit_test(an_input_keeps_its_built_in),
        cmocka_unit_test(lengths_stay_positive),
        cmocka_unit_test(a_plain_composite_holds_no_specialization),
        cmocka_unit_test(debug_information_keeps_its_kinds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
