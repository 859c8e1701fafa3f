/* The built-in module: for (i = 0; i < 4; i++) buffer[i] ^= i; */
#include "mutator/ir/words.h"
#include "mutator/mutator.h"

/* clang-format off */
enum {
    MAIN = 1,
    VOID, MAIN_TYPE, BOOL, UINT, ZERO, ONE, FOUR, WORDS, BLOCK, BLOCK_POINTER, WORD_POINTER, BUFFER,
    ENTRY, HEADER, BODY, CONTINUE, MERGE, INDEX, IS_BELOW, POINTER, OLD, NEW, NEXT, BOUND,
};
/* clang-format on */

/* clang-format off */
static const uint32_t words[] = {
    SpvMagicNumber, SPIRV_VERSION(1, 0), 0, BOUND, 0,
    WORDS_OF(Capability, SpvCapabilityShader),
    WORDS_OF(MemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450),
    WORDS_OF(EntryPoint, SpvExecutionModelGLCompute, MAIN, NAME_MAIN, 0),
    WORDS_OF(ExecutionMode, MAIN, SpvExecutionModeLocalSize, 1, 1, 1),
    WORDS_OF(Decorate, WORDS, SpvDecorationArrayStride, 4),
    WORDS_OF(Decorate, BLOCK, SpvDecorationBufferBlock),
    WORDS_OF(MemberDecorate, BLOCK, 0, SpvDecorationOffset, 0),
    WORDS_OF(Decorate, BUFFER, SpvDecorationDescriptorSet, 0),
    WORDS_OF(Decorate, BUFFER, SpvDecorationBinding, 0),
    WORDS_OF(TypeVoid, VOID),
    WORDS_OF(TypeFunction, MAIN_TYPE, VOID),
    WORDS_OF(TypeBool, BOOL),
    WORDS_OF(TypeInt, UINT, 32, 0),
    WORDS_OF(Constant, UINT, ZERO, 0),
    WORDS_OF(Constant, UINT, ONE, 1),
    WORDS_OF(Constant, UINT, FOUR, 4),
    WORDS_OF(TypeArray, WORDS, UINT, FOUR),
    WORDS_OF(TypeStruct, BLOCK, WORDS),
    WORDS_OF(TypePointer, BLOCK_POINTER, SpvStorageClassUniform, BLOCK),
    WORDS_OF(TypePointer, WORD_POINTER, SpvStorageClassUniform, UINT),
    WORDS_OF(Variable, BLOCK_POINTER, BUFFER, SpvStorageClassUniform),
    WORDS_OF(Function, VOID, MAIN, SpvFunctionControlMaskNone, MAIN_TYPE),
    WORDS_OF(Label, ENTRY),
    WORDS_OF(Branch, HEADER),
    WORDS_OF(Label, HEADER),
    WORDS_OF(Phi, UINT, INDEX, ZERO, ENTRY, NEXT, CONTINUE),
    WORDS_OF(ULessThan, BOOL, IS_BELOW, INDEX, FOUR),
    WORDS_OF(LoopMerge, MERGE, CONTINUE, SpvLoopControlMaskNone),
    WORDS_OF(BranchConditional, IS_BELOW, BODY, MERGE),
    WORDS_OF(Label, BODY),
    WORDS_OF(AccessChain, WORD_POINTER, POINTER, BUFFER, ZERO, INDEX),
    WORDS_OF(Load, UINT, OLD, POINTER),
    WORDS_OF(BitwiseXor, UINT, NEW, OLD, INDEX),
    WORDS_OF(Store, POINTER, NEW),
    WORDS_OF(Branch, CONTINUE),
    WORDS_OF(Label, CONTINUE),
    WORDS_OF(IAdd, UINT, NEXT, INDEX, ONE),
    WORDS_OF(Branch, HEADER),
    WORDS_OF(Label, MERGE),
    WORD_OF(Return),
    WORD_OF(FunctionEnd),
};
/* clang-format on */

struct spvmut_bytes fallback_module(void)
{
    return (struct spvmut_bytes){(const uint8_t *)words, sizeof words};
}
