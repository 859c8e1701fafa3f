#include "tests/graph_trial.h"

#include "harnesses/drivers/examination.h"
#include "mutator/analysis/check.h"
#include "mutator/edit/blocks.h"
#include "mutator/steps/constants/opaque_words.h"
#include "mutator/steps/structure/walk_code.h"
#include "tests/support.h"

#define ENV "vulkan1.1"

/* Each invocation writes its hash, and WALK_LANES words on whether that is the expected one. */
static const char frame_text[] =
    "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
    "OpEntryPoint GLCompute %main \"main\" %index\nOpExecutionMode %main LocalSize 4 1 1\n"
    "OpDecorate %index BuiltIn LocalInvocationIndex\nOpDecorate %words ArrayStride 4\n"
    "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n"
    "OpMemberDecorate %block 1 Offset 16\n"
    "OpDecorate %out DescriptorSet 0\nOpDecorate %out Binding 0\n"
    "%void = OpTypeVoid\n%void_fn = OpTypeFunction %void\n%bool = OpTypeBool\n"
    "%uint = OpTypeInt 32 0\n%false = OpConstantFalse %bool\n%0u = OpConstant %uint 0\n"
    "%1u = OpConstant %uint 1\n%4u = OpConstant %uint 4\n%words = OpTypeArray %uint %4u\n"
    "%block = OpTypeStruct %words %words\n%block_ptr = OpTypePointer StorageBuffer %block\n"
    "%word_ptr = OpTypePointer StorageBuffer %uint\n%out = OpVariable %block_ptr StorageBuffer\n"
    "%input = OpTypePointer Input %uint\n%index = OpVariable %input Input\n"
    "%main = OpFunction %void None %void_fn\n%entry = OpLabel\n%x = OpLoad %uint %index\n"
    "%flag = OpSelect %uint %false %1u %0u\n"
    "%hash_at = OpAccessChain %word_ptr %out %0u %x\n"
    "%flag_at = OpAccessChain %word_ptr %out %1u %x\n"
    "OpStore %flag_at %flag\nOpStore %hash_at %0u\nOpReturn\nOpFunctionEnd\n";

static struct trial run;

static struct module *parse_frame(struct arena *arena)
{
    static struct spvmut_bytes frame;
    if (!frame.size)
        frame = from_assembly(frame_text, 3);
    struct binary binary;
    struct id_table ids;
    struct problem problem;
    assert_true(binary_read(arena, frame.data, frame.size, &binary, &problem));
    return module_parse(arena, arena, binary, &ids, &problem);
}

static bool build_module(struct arena *arena, struct graph_trial *trial,
                         uint32_t expected[WALK_LANES])
{
    struct module *module = parse_frame(arena);
    struct budget budget = default_budget;
    budget.nesting = trial->nesting;
    struct step_context cx = {module, &budget, &(struct profile){0}, .random = {trial->seed}};
    struct inst *index = function_entry(module->functions.at[0])->label->next;
    struct inst *flag = index->next;
    struct inst *store = index->block->last->prev;

    struct walk_code code;
    if (!walk_code_plan(&cx, trial->graph, 0, &code) ||
        (trial->written && !layout_plan(&cx, trial->written, 0, &code.layout)))
        return problem_set(&trial->failure, "it was declined");
    bool diverges = one_in(&cx, 2);
    struct block *head = split_before(flag);
    inst_remove(module, head->last);
    struct builder b = builder_after(head->last);
    struct inst *seed = one_in(&cx, 4) ? constant_uint32(module, code.walk.seed)
                                       : build_word_from_known_buffer(&cx, &b, code.walk.seed);
    struct module before = *module;
    struct walk_result result = walk_code_build(&cx, &code, &b, seed, diverges ? index : NULL);
    build(&b, SpvOpBranch, NULL, ID(flag->block->label));
    function_flow_edited(head->function);
    use_replace(&flag->operands[0], result.is_expected);
    use_replace(&store->operands[1], result.hash);
    for (uint32_t lane = 0; lane < WALK_LANES; lane++)
        expected[lane] = code.walk.expected[diverges ? lane : 0];

    uint32_t *words = arena_array(arena, uint32_t, module->word_count);
    module_emit(module, words);
    trial->module = (struct words){words, module->word_count};
    trial->structure = code.layout.structure;
    if (!trial->written && (module->word_count > before.word_count + code.growth.words ||
                            module->bound > before.bound + code.growth.ids ||
                            module->block_count > before.block_count + code.growth.blocks))
        return problem_set(&trial->failure, "it grew by more than it planned");
    if (cost_of(module)->nesting > code.layout.growth.nesting ||
        code.layout.growth.nesting > trial->nesting)
        return problem_set(&trial->failure, "it nests too deep");
    return check_module(module, &trial->failure);
}

static bool run_module(struct graph_trial *trial, const uint32_t expected[WALK_LANES])
{
    trial_start(&run, trial->module,
                (struct trial_options){.fuel = WALK_LANES * (uint64_t)DRIVER_FUEL});
    if (!trial_run(&run, (struct input_set){0}))
        return problem_set(&trial->failure, "%s",
                           describe_ending(&run.program, run.outcome.ending).text);
    uint32_t out = (uint32_t)(launch_buffer(&run.launch, 0, 0, 0) - run.launch.buffers.at);
    for (uint32_t lane = 0; lane < WALK_LANES; lane++) {
        struct scalar hash = outcome_word(&run.outcome, out, lane);
        struct scalar flag = outcome_word(&run.outcome, out, WALK_LANES + lane);
        if (hash.certainty != VALUE_EXACT || flag.certainty != VALUE_EXACT)
            return problem_set(&trial->failure, "its result is not certain");
        trial->reports_wrong_path = !flag.bits;
        if (hash.bits != expected[lane] || !flag.bits)
            return problem_set(&trial->failure, "it takes another path in the interpreter");
    }
    return true;
}

static void keep_verdict(void *kept, const struct comparison *comparison, uint32_t driver,
                         const struct verdict *verdict, const struct finding *finding)
{
    *(struct verdict *)kept = *verdict;
}

bool graph_trial_repeat(struct graph_trial *trial, struct panel *driver)
{
    struct verdict verdict = {0};
    examine(&(struct examination){.panel = driver,
                                  .test = &(struct test_case){trial->module, {.env = ENV}},
                                  .options = run.options,
                                  .sets = 1,
                                  .tell = keep_verdict,
                                  .context = &verdict});
    return (verdict.is_conclusive && !verdict.kind) ||
           problem_set(&trial->failure, "on the driver: %.200s", verdict.detail.text);
}

bool graph_trial_run(struct arena *arena, struct graph_trial *trial)
{
    uint32_t expected[WALK_LANES] = {0};
    struct message why;
    if (!build_module(arena, trial, expected))
        return false;
    if (!validate(trial->module, ENV, "", &why))
        return problem_set(&trial->failure, "it is invalid: %.200s", why.text);
    return run_module(trial, expected);
}
