/* The built-in module: for (i = 0; i < 4; i++) buffer[i] ^= i; */
#include "mutator/mutator.h"

/* clang-format off */
enum {
    MAIN = 1,
    VOID, MAIN_TYPE, BOOL, UINT, ZERO, ONE, FOUR, WORDS, BLOCK, BLOCK_POINTER, WORD_POINTER, BUFFER,
    ENTRY, HEADER, BODY, CONTINUE, MERGE, INDEX, IS_BELOW, POINTER, OLD, NEW, NEXT, BOUND,
};
/* clang-format on */

enum {
    NAME_MAIN = 'm' | 'a' << 8 | 'i' << 16 | 'n' << 24
};

#define OP(name, ...)                                                                              \
    (uint32_t)(1 + sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)) << SpvWordCountShift |    \
        SpvOp##name,                                                                               \
        __VA_ARGS__
#define BARE_OP(name) (1 << SpvWordCountShift | SpvOp##name)

/* clang-format off */
static const uint32_t words[] = {
    SpvMagicNumber, SPIRV_VERSION(1, 0), 0, BOUND, 0,
    OP(Capability, SpvCapabilityShader),
    OP(MemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450),
    OP(EntryPoint, SpvExecutionModelGLCompute, MAIN, NAME_MAIN, 0),
    OP(ExecutionMode, MAIN, SpvExecutionModeLocalSize, 1, 1, 1),
    OP(Decorate, WORDS, SpvDecorationArrayStride, 4),
    OP(Decorate, BLOCK, SpvDecorationBufferBlock),
    OP(MemberDecorate, BLOCK, 0, SpvDecorationOffset, 0),
    OP(Decorate, BUFFER, SpvDecorationDescriptorSet, 0),
    OP(Decorate, BUFFER, SpvDecorationBinding, 0),
    OP(TypeVoid, VOID),
    OP(TypeFunction, MAIN_TYPE, VOID),
    OP(TypeBool, BOOL),
    OP(TypeInt, UINT, 32, 0),
    OP(Constant, UINT, ZERO, 0),
    OP(Constant, UINT, ONE, 1),
    OP(Constant, UINT, FOUR, 4),
    OP(TypeArray, WORDS, UINT, FOUR),
    OP(TypeStruct, BLOCK, WORDS),
    OP(TypePointer, BLOCK_POINTER, SpvStorageClassUniform, BLOCK),
    OP(TypePointer, WORD_POINTER, SpvStorageClassUniform, UINT),
    OP(Variable, BLOCK_POINTER, BUFFER, SpvStorageClassUniform),
    OP(Function, VOID, MAIN, SpvFunctionControlMaskNone, MAIN_TYPE),
    OP(Label, ENTRY),
    OP(Branch, HEADER),
    OP(Label, HEADER),
    OP(Phi, UINT, INDEX, ZERO, ENTRY, NEXT, CONTINUE),
    OP(ULessThan, BOOL, IS_BELOW, INDEX, FOUR),
    OP(LoopMerge, MERGE, CONTINUE, SpvLoopControlMaskNone),
    OP(BranchConditional, IS_BELOW, BODY, MERGE),
    OP(Label, BODY),
    OP(AccessChain, WORD_POINTER, POINTER, BUFFER, ZERO, INDEX),
    OP(Load, UINT, OLD, POINTER),
    OP(BitwiseXor, UINT, NEW, OLD, INDEX),
    OP(Store, POINTER, NEW),
    OP(Branch, CONTINUE),
    OP(Label, CONTINUE),
    OP(IAdd, UINT, NEXT, INDEX, ONE),
    OP(Branch, HEADER),
    OP(Label, MERGE),
    BARE_OP(Return),
    BARE_OP(FunctionEnd),
};
/* clang-format on */

struct spvmut_bytes fallback_module(void)
{
    return (struct spvmut_bytes){(const uint8_t *)words, sizeof words};
}
