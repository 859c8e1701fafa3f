/* Where single steps must apply, and where they must decline. */
#include "tests/steps/cases.h"

#define LOOP(body, latch, rest)                                                                    \
    LOOP_OF(body, latch "OpBranchConditional %c %header %end") rest "OpReturn"
#define PAIR PRIVATE_PAIR("%v") GLOBAL_POINTER
#define IF(then) SELECTION("%true", then)

static const struct shader_case cases[] = {
    {"a break skips the latch", "dead-break", "",
     LOOP("OpBranch %latch\n", "%y = OpNot %uint %x\n", ""), "", SpvOpBranchConditional, 1},
    {"but not a value that is used after the loop", "dead-break", "",
     LOOP("OpBranch %latch\n", "%y = OpNot %uint %x\n", "%z = OpNot %uint %y\n"), ""},
    {"a break gives the merge block's phi an entry", "dead-break", "",
     LOOP("OpBranch %latch\n", "%y = OpNot %uint %x\n", "%z = OpPhi %uint %y %latch\n"), "",
     SpvOpBranchConditional, 1},
    {"a continue does not skip a value that the latch uses", "dead-continue", "",
     LOOP("OpBranch %more\n%more = OpLabel\n%y = OpNot %uint %x\nOpBranch %latch\n",
          "%z = OpNot %uint %y\n", ""),
     ""},
    {"a break does not wake an unreachable merge block", "dead-break", "",
     LOOP_OF("OpBranch %latch", "OpBranch %header") "OpUnreachable", ""},

    {"inlining turns an initializer into a store", "inline-call", LOCAL_POINTER,
     "%r = OpFunctionCall %void %f\nOpReturn",
     CALLEE("%v = OpVariable %local Function %1u\nOpReturn"), SpvOpStore, 1},
    {"a callee with two returns stays", "inline-call", "", "%r = OpFunctionCall %void %f\nOpReturn",
     CALLEE(IF("OpReturn") "OpReturn")},
    {"a dead end may be inlined into a loop's body", "inline-call", "",
     LOOP("%r = OpFunctionCall %void %f\nOpBranch %latch\n", "", ""),
     CALLEE(IF("OpUnreachable") "OpReturn"), SpvOpUnreachable, 1},
    {"but not into its continue construct", "inline-call", "",
     LOOP("OpBranch %latch\n", "%r = OpFunctionCall %void %f\n", ""),
     CALLEE(IF("OpUnreachable") "OpReturn")},

    {"a wrapped value leaves through a phi", "wrap-in-selection", "",
     "%y = OpNot %uint %x\n%z = OpNot %uint %y\n%w = OpNot %uint %z\nOpReturn", "", SpvOpPhi, 1},
    {"a reduction of three lanes takes two operations", "expand-vector-reduction",
     "%bvec3 = OpTypeVector %bool 3",
     "%v = OpCompositeConstruct %bvec3 %c %true %c\n%all = OpAll %bool %v\n%no = OpLogicalNot "
     "%bool %all\nOpReturn",
     "", SpvOpLogicalAnd, 2},
    {"two fields take two insertions", "bit-instruction-synonym", "",
     "%y = OpBitwiseXor %uint %x %2u\n%z = OpSNegate %uint %y\nOpReturn", "", SpvOpBitFieldInsert,
     2},
    {"a specialization constant's default is not its value", "fold-selection",
     "%maybe = OpSpecConstantTrue %bool", SELECTION("%maybe", "OpBranch %fi") "OpReturn", ""},
    {"a constant's is", "fold-selection", "", IF("OpBranch %fi") "OpReturn", "",
     SpvOpSelectionMerge, -1},
    {"a selection that is left early keeps its merge", "fold-selection", "",
     IF("OpBranchConditional %c %fi %more\n%more = OpLabel\nOpBranch %fi") "OpReturn", ""},
    {"a block stays before one that it dominates", "move-block-down", "",
     "OpBranch %next\n%next = OpLabel\nOpReturn", ""},
    {"a store that is read stays", "remove-unread-variable", GLOBAL,
     "OpStore %v %x\n%y = OpLoad %uint %v\nOpReturn", ""},
    {"one that is not, goes", "remove-unread-variable", GLOBAL, "OpStore %v %x\nOpReturn", "",
     SpvOpStore, -1},
    {"a constant does not become an index that is out of range", "fold-synonym", PAIR,
     "%i = OpCopyObject %uint %2u\n%p = OpAccessChain %global %v %i\nOpReturn", ""},
    {"a function with one call is absorbed", "absorb-function", "",
     "%r = OpFunctionCall %void %f\nOpReturn", CALLEE("%y = OpNot %uint %1u\nOpReturn"),
     SpvOpFunction, -1},
    {"one with two is not", "absorb-function", "",
     "%r = OpFunctionCall %void %f\n%s = OpFunctionCall %void %f\nOpReturn", CALLEE("OpReturn")},
    {"an entry point is no unused function", "remove-unused-function", "", "OpReturn", ""},
    {"an index that may be out of bounds is not promised in bounds", "toggle-access-chain", PAIR,
     "%p = OpAccessChain %global %v %x\nOpReturn", ""},
};

/* Not every validator checks these, so the tests look themselves. */
static void assert_after_steps(const char *seed_name, void (*check)(const struct inst *inst))
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){.steps = "100"});
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct module *module = parsed(mutant_of(mutator, seed_named(seed_name), seed));
        foreach_inst_in_module (inst, module)
            check(inst);
    }
}

static void check_subpass_coordinate(const struct inst *inst)
{
    if (inst->op == SpvOpImageRead)
        assert_int_equal(operand(inst, 1)->op, SpvOpConstantComposite);
}

static void check_image_block(const struct inst *inst)
{
    if (inst->op == SpvOpLoad && type_is_image_or_sampler(inst->type))
        foreach_use (use, inst)
            assert_ptr_equal(use->user->block, inst->block);
}

static void check_non_uniform_index(const struct inst *inst)
{
    if (inst_is_access_chain(inst) && type_is_image_or_sampler(type_pointee(inst->type)))
        assert_true(operand(inst, 1)->flags & INST_NON_UNIFORM);
}

static void image_operands_stay_as_vulkan_needs_them(void **state)
{
    assert_after_steps("fragment-lights.frag.spv", check_subpass_coordinate);
    assert_after_steps("fragment-textured.frag.spv", check_image_block);
    assert_after_steps("fragment-bindless.frag.spv", check_non_uniform_index);
}

static void kernels_without_structure_stay_valid(void **state)
{
    struct spvmut_bytes module = from_assembly(
        "OpCapability Addresses\nOpCapability Kernel\n"
        "OpMemoryModel Physical32 OpenCL\nOpEntryPoint Kernel %main \"main\"\n"
        "%void = OpTypeVoid\n%bool = OpTypeBool\n%uint = OpTypeInt 32 0\n%one = OpConstant %uint "
        "1\n"
        "%out_ptr = OpTypePointer CrossWorkgroup %uint\n%type = OpTypeFunction %void %out_ptr "
        "%uint\n"
        "%main = OpFunction %void None %type\n%out = OpFunctionParameter %out_ptr\n%n = "
        "OpFunctionParameter %uint\n"
        "%entry = OpLabel\n%c = OpULessThan %bool %n %one\nOpBranchConditional %c %a %b\n"
        "%a = OpLabel\n%x = OpPhi %uint %n %entry %z %b\n%y = OpBitwiseXor %uint %x "
        "%one\nOpBranchConditional %c %b %end\n"
        "%b = OpLabel\n%w = OpPhi %uint %one %entry %y %a\n%z = OpIAdd %uint %w %n\nOpBranch %a\n"
        "%end = OpLabel\nOpStore %out %y Aligned 4\nOpReturn\nOpFunctionEnd\n",
        0);
    assert_valid(module, "opencl1.2");
    struct spvmut *mutator =
        mutator_with((struct spvmut_options){.steps = "150", .budget = "bytes=4000"});
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        assert_valid(mutant_of(mutator, module, seed), "opencl1.2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(image_operands_stay_as_vulkan_needs_them),
        cmocka_unit_test(kernels_without_structure_stay_valid),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    failed += run_rows(cases, shader_case_holds);
    return failed;
}
