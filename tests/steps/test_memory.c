/* The traps of the memory steps: where they must decline, and what they must emit. */
#include "tests/steps/cases.h"

struct memory_case {
    const char *name, *step;
    const char *header; /* entry points, modes and decorations */
    const char *declarations, *body;
    SpvOp op;   /* one step changes the number of these by `change`, with some seed */
    int change; /* with SpvOpNop: the step never applies */
    const char *profile;
};

#define BLOCK_NOTES                                                                                \
    "OpDecorate %Data Block\nOpMemberDecorate %Data 0 Offset 0\n"                                  \
    "OpDecorate %data DescriptorSet 0\nOpDecorate %data Binding 0\n"
#define BLOCK_OF(member)                                                                           \
    "%Data = OpTypeStruct " member "\n%Data_ptr = OpTypePointer StorageBuffer %Data\n"             \
    "%data = OpVariable %Data_ptr StorageBuffer\n"
#define WORDS_HEADER COMPUTE("1") BLOCK_NOTES "OpDecorate %words ArrayStride 4\n"
#define WORDS                                                                                      \
    "%words = OpTypeRuntimeArray %uint\n%word_ptr = OpTypePointer StorageBuffer %uint\n" BLOCK_OF( \
        "%words")
#define WORD_1 "%p = OpAccessChain %word_ptr %data %0u %1u\n"
#define SHARED_WORDS(length)                                                                       \
    "%length = " length "\n%many = OpTypeArray %uint %length\n"                                    \
    "%many_ptr = OpTypePointer Workgroup %many\n%shared = OpVariable %many_ptr Workgroup\n"
#define LOCAL "%v = OpVariable %local Function\n"
#define USED_LOCAL LOCAL "OpStore %v %1u\n%y = OpLoad %uint %v\n"
#define PAIR "%w = OpVariable %pair_ptr Function\n"
#define MEMBER(name, index) name " = OpAccessChain %local %w " index "\n"

static const struct memory_case cases[] = {
    {"an initializer becomes a store", "move-to-private", COMPUTE("1"), "",
     "%v = OpVariable %local Function %1u\n%y = OpLoad %uint %v\n", SpvOpStore, 1},
    {"a variable whose pointer is copied stays", "move-to-private", COMPUTE("1"), "",
     USED_LOCAL "%copy = OpCopyObject %local %v\n"},

    {"each invocation gets an element", "move-to-shared", COMPUTE("8"), "", USED_LOCAL,
     SpvOpAccessChain, 1},
    {"a lone invocation needs none", "move-to-shared", COMPUTE("1"), "", USED_LOCAL,
     SpvOpAccessChain, 0},
    {"WorkgroupSize overrides LocalSize", "move-to-shared",
     COMPUTE("1") "OpDecorate %size BuiltIn WorkgroupSize\n",
     "%size = OpConstantComposite %uvec3 %2u %1u %1u\n", USED_LOCAL, SpvOpAccessChain, 1},
    {"a size that can be specialized is unknown", "move-to-shared",
     COMPUTE("1") "OpDecorate %size BuiltIn WorkgroupSize\nOpDecorate %n SpecId 0\n",
     "%n = OpSpecConstant %uint 1\n%size = OpSpecConstantComposite %uvec3 %n %1u %1u\n",
     USED_LOCAL},
    {"two entry points may differ in size", "move-to-shared",
     "OpEntryPoint GLCompute %main \"other\"\n" COMPUTE("1"), "", USED_LOCAL},
    {"a fragment shader has no shared memory", "move-to-shared",
     "OpEntryPoint Fragment %main \"main\"\nOpExecutionMode %main OriginUpperLeft\n", "",
     USED_LOCAL},
    {"shared memory that is in use counts", "move-to-shared", COMPUTE("8"),
     SHARED_WORDS("OpConstant %uint 4090"), USED_LOCAL},
    {"and so does memory of unknown size", "move-to-shared", COMPUTE("8"),
     SHARED_WORDS("OpSpecConstant %uint 1"), USED_LOCAL},
    {"a fixed pipeline gets no shared memory", "move-to-shared", COMPUTE("1"), "", USED_LOCAL,
     .profile = "original"},

    {"a variable narrows to its one member", "unwrap-variable", COMPUTE("1"), "",
     PAIR MEMBER("%a", "%1u") MEMBER("%b", "%1u"), SpvOpAccessChain, -2},
    {"but not if two are used", "unwrap-variable", COMPUTE("1"), "",
     PAIR MEMBER("%a", "%0u") MEMBER("%b", "%1u")},

    {"a local is overwritten and restored", "overwrite-and-restore", COMPUTE("1"), "", USED_LOCAL,
     SpvOpStore, 2},
    {"a buffer is not", "overwrite-and-restore", WORDS_HEADER, WORDS, WORD_1 "OpStore %p %1u\n"},
    {"an overwritten store goes", "remove-idle-store", COMPUTE("1"), "",
     LOCAL "OpStore %v %1u\nOpStore %v %2u\n", SpvOpStore, -1},
    {"unless another pointer reads it first", "remove-idle-store", COMPUTE("1"), "",
     LOCAL "%copy = OpCopyObject %local %v\nOpStore %v %1u\n%y = OpLoad %uint %copy\n"
           "OpStore %v %2u\n"},
    {"a store that restores a part stays", "remove-idle-store", COMPUTE("1"), "",
     PAIR MEMBER("%a", "%0u") "%old = OpLoad %pair %w\nOpStore %a %1u\nOpStore %w %old\n"},

    {"a load that a store follows may be atomic", "make-access-atomic", WORDS_HEADER, WORDS,
     WORD_1 "%y = OpLoad %uint %p\nOpStore %p %y\n", SpvOpLoad, -1},
    {"one that others may share is not", "make-access-atomic", WORDS_HEADER, WORDS,
     WORD_1 "%y = OpLoad %uint %p\n"},

    {"an element is reached from the first", "offset-pointer", WORDS_HEADER, WORDS,
     WORD_1 "OpStore %p %1u\n", SpvOpPtrAccessChain, 1},
    {"a variable pointer needs a capability", "select-pointer", WORDS_HEADER, WORDS,
     WORD_1 "OpStore %p %1u\n", SpvOpCapability, 1},
    {"and never points into a matrix", "select-pointer",
     COMPUTE("1") BLOCK_NOTES
     "OpMemberDecorate %Data 0 RowMajor\nOpMemberDecorate %Data 0 MatrixStride 16\n",
     "%float = OpTypeFloat 32\n%vec2 = OpTypeVector %float 2\n%mat2 = OpTypeMatrix %vec2 2\n"
     "%float_ptr = OpTypePointer StorageBuffer %float\n" BLOCK_OF("%mat2"),
     "%p = OpAccessChain %float_ptr %data %0u %1u %0u\n%y = OpLoad %float %p\n"},
};

static struct spvmut_bytes module_of(const char *header, const char *declarations, const char *body)
{
    return module_from((struct module_text){
        .minor_version = 3,
        .header = header,
        .declarations =
            joined("%uvec3 = OpTypeVector %uint 3\n"
                   "%0u = OpConstant %uint 0\n%1u = OpConstant %uint 1\n"
                   "%2u = OpConstant %uint 2\n%pair = OpTypeArray %uint %2u\n" LOCAL_POINTER
                   "%pair_ptr = OpTypePointer Function %pair\n",
                   declarations),
        .body = body,
    });
}

static void case_holds(void **state)
{
    const struct memory_case *test = *state;
    struct spvmut *mutator = mutator_with(
        (struct spvmut_options){.only = test->step, .steps = "1", .profile = test->profile});
    struct spvmut_bytes module = module_of(test->header, test->declarations, test->body);
    assert_changes(mutator, module, test->op, test->change, WITH_SOME_SEED);
}

static size_t code_size(struct spvmut_bytes bytes)
{
    size_t count = 0;
    struct module *module = parsed(bytes);
    foreach_inst_in_module (inst, module)
        count +=
            inst->block || (inst->op == SpvOpVariable && inst->words[0] != SpvStorageClassInput);
    return count;
}

static const char *const undone[] = {
    "add-copy-memory",      "move-into-aggregate",    "offset-pointer", "overwrite-and-restore",
    "route-through-atomic", "route-through-subgroup", "select-pointer", "split-access-chain"};

static void shrinking_undoes_the_growth(void **state)
{
    struct spvmut_bytes module =
        module_of(COMPUTE("4") BLOCK_NOTES "OpDecorate %words ArrayStride 4\n", WORDS,
                  LOCAL WORD_1 "%x = OpLoad %uint %p\nOpStore %v %x\n%z = OpNot %uint %x\n"
                               "%q = OpAccessChain %word_ptr %data %0u %z\n"
                               "%y = OpLoad %uint %v\nOpStore %q %y\n");
    struct spvmut *grow = mutator_for(*(const char **)*state, "8");
    struct spvmut *shrink = mutator_for("shrink", "200");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes grown = after(grow, module, seed);
        assert_true(code_size(grown) > code_size(module));
        assert_true(code_size(after(shrink, grown, seed)) <= code_size(module));
    }
}

static void only_uniform_values_are_reduced(void **state)
{
    struct spvmut_bytes module =
        shader("", "%y = OpNot %uint %x\n%z = OpNot %uint %2u\nOpReturn", "");
    struct spvmut *mutator = one_step("route-through-subgroup");
    size_t reductions = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct module *mutant = parsed(after(mutator, module, seed));
        foreach_inst_in_module (inst, mutant) {
            if (inst->op < SpvOpGroupNonUniformIAdd || inst->op > SpvOpGroupNonUniformLogicalXor)
                continue;
            assert_int_equal(operand(inst, 2)->op, SpvOpConstant);
            reductions++;
        }
    }
    assert_true(reductions > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_uniform_values_are_reduced),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    failed += run_rows(cases, case_holds);
    failed += run_rows(undone, shrinking_undoes_the_growth);
    return failed;
}
