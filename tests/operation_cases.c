#include "tests/operation_cases.h"

#include <string.h>

enum {
    INT32 = 0x04,
    WIDE_INTS = 0x0c,
    INTS = 0x0f,
    FLOAT16 = 0x20,
    FLOAT32 = 0x40,
    FLOAT64 = 0x80,
    SHORT_FLOATS = FLOAT16 | FLOAT32,
    FLOATS = SHORT_FLOATS | FLOAT64,
};

/* clang-format off */
#define AS(types, result, code) {types, result, "%r = " code}
#define OP(types, op, operands) AS(types, "T", "Op" op " %T " operands)
#define PRECISE(op) {FLOATS, "T", "%r = Op" op " %T %a %b", "OpDecorate %r NoContraction"}
#define GLSL_AS(types, result, op, operands) AS(types, result, "OpExtInst %" result " %glsl " op " " operands)
#define GLSL(types, op, operands) GLSL_AS(types, "T", op, operands)
#define TEST(types, code) {types, "uint", "%t = Op" code "\n %r = OpSelect %uint %t %1u %0u"}
#define COMPARE(types, op) TEST(types, op " %bool %a %b")
#define PARTS(types, code) \
    {types, "T", "%t = " code "\n %r = OpCompositeExtract %T %t 0"}, \
    {types, "T", "%t = " code "\n %r = OpCompositeExtract %T %t 1"}
#define ATOMIC(code) \
    {WIDE_INTS, "T2", "%t = OpAtomic" code "\n %s = OpLoad %T %at_a\n %r = OpCompositeConstruct %T2 %t %s"}
#define UPDATE(op) ATOMIC(op " %T %at_a %1u %0u %b")
#define GROUP(types, op, operands) OP(types, "GroupNonUniform" op, "%3u " operands)
#define SCANS(types, op) \
    GROUP(types, op, "Reduce %a"), GROUP(types, op, "InclusiveScan %a"), GROUP(types, op, "ExclusiveScan %a")
#define BALLOT(code) {INT32, "uint", "%s = OpGroupNonUniformBallot %uint4 %3u %p\n" code}

const struct operation_case operation_cases[] = {
    OP(INTS, "IAdd", "%a %b"), OP(INTS, "ISub", "%a %b"), OP(INTS, "IMul", "%a %b"),
    OP(INTS, "SNegate", "%a"), OP(INTS, "UDiv", "%a %b"), OP(INTS, "SDiv", "%a %b"),
    OP(INTS, "UMod", "%a %b"), OP(INTS, "SRem", "%a %b"), OP(INTS, "SMod", "%a %b"),
    PARTS(INTS, "OpIAddCarry %pair %a %b"), PARTS(INTS, "OpISubBorrow %pair %a %b"),
    PARTS(INTS, "OpUMulExtended %pair %a %b"), PARTS(INTS, "OpSMulExtended %pair %a %b"),
    OP(INTS, "UDot", "%u %v"), OP(INTS, "SDot", "%u %v"), OP(INTS, "SUDot", "%u %v"),
    OP(INTS, "UDotAccSat", "%u %v %l"), OP(INTS, "SDotAccSat", "%u %v %l"),
    OP(INTS, "SUDotAccSat", "%u %v %l"), OP(INT32, "SUDot", "%a %b PackedVectorFormat4x8Bit"),

    OP(INTS, "ShiftLeftLogical", "%a %n"), OP(INTS, "ShiftRightLogical", "%a %b"),
    OP(INTS, "ShiftRightArithmetic", "%a %n"), OP(INTS, "BitwiseAnd", "%a %b"),
    OP(INTS, "BitwiseOr", "%a %b"), OP(INTS, "BitwiseXor", "%a %b"), OP(INTS, "Not", "%a"),
    OP(INT32, "BitFieldInsert", "%a %b %n %c"), OP(INT32, "BitFieldSExtract", "%a %n %b"),
    OP(INT32, "BitFieldUExtract", "%a %n %b"), OP(INT32, "BitReverse", "%a"),
    OP(INT32, "BitCount", "%a"), GLSL(INT32, "FindILsb", "%a"), GLSL(INT32, "FindSMsb", "%a"),
    GLSL(INT32, "FindUMsb", "%a"), GLSL(INTS, "SAbs", "%a"), GLSL(INTS, "SSign", "%a"),
    GLSL(INTS, "UMin", "%a %b"), GLSL(INTS, "UMax", "%a %b"), GLSL(INTS, "SMin", "%a %b"),
    GLSL(INTS, "SMax", "%a %b"), GLSL(INTS, "UClamp", "%a %b %c"), GLSL(INTS, "SClamp", "%a %b %c"),

    COMPARE(INTS, "IEqual"), COMPARE(INTS, "INotEqual"), COMPARE(INTS, "ULessThan"),
    COMPARE(INTS, "ULessThanEqual"), COMPARE(INTS, "UGreaterThan"),
    COMPARE(INTS, "UGreaterThanEqual"), COMPARE(INTS, "SLessThan"), COMPARE(INTS, "SLessThanEqual"),
    COMPARE(INTS, "SGreaterThan"), COMPARE(INTS, "SGreaterThanEqual"),
    TEST(INT32, "LogicalAnd %bool %p %q"), TEST(INT32, "LogicalOr %bool %p %q"),
    TEST(INT32, "LogicalEqual %bool %p %q"), TEST(INT32, "LogicalNotEqual %bool %p %q"),
    TEST(INT32, "LogicalNot %bool %p"),
    {INT32, "T", "%s = OpULessThan %bool3 %u %v\n %t = OpAny %bool %s\n %r = OpSelect %T %t %j %k"},
    {INT32, "T", "%s = OpULessThan %bool3 %u %v\n %t = OpAll %bool %s\n %r = OpSelect %T %t %j %k"},
    {INTS, "T3", "%s = OpULessThan %bool3 %u %v\n %r = OpSelect %T3 %s %w %u"},

    COMPARE(FLOATS, "FOrdEqual"), COMPARE(FLOATS, "FUnordEqual"), COMPARE(FLOATS, "FOrdNotEqual"),
    COMPARE(FLOATS, "FUnordNotEqual"), COMPARE(FLOATS, "FOrdLessThan"),
    COMPARE(FLOATS, "FUnordLessThan"), COMPARE(FLOATS, "FOrdGreaterThan"),
    COMPARE(FLOATS, "FUnordGreaterThan"), COMPARE(FLOATS, "FOrdLessThanEqual"),
    COMPARE(FLOATS, "FUnordLessThanEqual"), COMPARE(FLOATS, "FOrdGreaterThanEqual"),
    COMPARE(FLOATS, "FUnordGreaterThanEqual"), TEST(FLOATS, "IsNan %bool %a"),
    TEST(FLOATS, "IsInf %bool %a"),

    OP(FLOATS, "FNegate", "%a"), OP(FLOATS, "FAdd", "%a %b"), OP(FLOATS, "FSub", "%a %b"),
    OP(FLOATS, "FMul", "%a %b"), OP(FLOATS, "FDiv", "%a %b"), OP(FLOATS, "FRem", "%a %b"),
    OP(FLOATS, "FMod", "%a %b"), PRECISE("FAdd"), PRECISE("FSub"), PRECISE("FMul"),
    {FLOATS, "T", "%s = OpFAdd %T %a %b\n %t = OpFMul %T %s %c\n %z = OpFSub %T %t %a\n %r = OpFDiv %T %z %d"},
    {FLOAT32, "T", "%s = OpFMul %T %a %b\n %r = OpFAdd %T %s %c",
     "OpDecorate %s RelaxedPrecision\n OpDecorate %r RelaxedPrecision"},
    GLSL(FLOATS, "Round", "%a"), GLSL(FLOATS, "RoundEven", "%a"), GLSL(FLOATS, "Trunc", "%a"),
    GLSL(FLOATS, "Floor", "%a"), GLSL(FLOATS, "Ceil", "%a"), GLSL(FLOATS, "Fract", "%a"),
    GLSL(FLOATS, "FAbs", "%a"), GLSL(FLOATS, "FSign", "%a"), GLSL(FLOATS, "FMin", "%a %b"),
    GLSL(FLOATS, "FMax", "%a %b"), GLSL(FLOATS, "NMin", "%a %b"), GLSL(FLOATS, "NMax", "%a %b"),
    GLSL(FLOATS, "FClamp", "%a %b %c"), GLSL(FLOATS, "NClamp", "%a %b %c"),
    GLSL(FLOATS, "FMix", "%a %b %c"), GLSL(FLOATS, "Step", "%a %b"),
    GLSL(FLOATS, "SmoothStep", "%a %b %c"), GLSL(FLOATS, "Fma", "%a %b %c"),
    GLSL(FLOATS, "Sqrt", "%a"), GLSL(FLOATS, "InverseSqrt", "%a"), GLSL(FLOATS, "Ldexp", "%a %n"),
    PARTS(FLOATS, "OpExtInst %pair %glsl ModfStruct %a"), GLSL(FLOATS, "Modf", "%a %at_b"),
    {FLOATS, "T", "%t = OpExtInst %split %glsl FrexpStruct %a\n %r = OpCompositeExtract %T %t 0"},
    {FLOATS, "uint", "%t = OpExtInst %split %glsl FrexpStruct %a\n %r = OpCompositeExtract %uint %t 1"},
    GLSL(FLOATS, "Frexp", "%a %at_n"),
    GLSL(SHORT_FLOATS, "Radians", "%a"), GLSL(SHORT_FLOATS, "Degrees", "%a"),
    GLSL(SHORT_FLOATS, "Sin", "%a"), GLSL(SHORT_FLOATS, "Cos", "%a"), GLSL(SHORT_FLOATS, "Tan", "%a"),
    GLSL(SHORT_FLOATS, "Asin", "%a"), GLSL(SHORT_FLOATS, "Acos", "%a"),
    GLSL(SHORT_FLOATS, "Atan", "%a"), GLSL(SHORT_FLOATS, "Atan2", "%a %b"),
    GLSL(SHORT_FLOATS, "Sinh", "%a"), GLSL(SHORT_FLOATS, "Cosh", "%a"),
    GLSL(SHORT_FLOATS, "Tanh", "%a"), GLSL(SHORT_FLOATS, "Asinh", "%a"),
    GLSL(SHORT_FLOATS, "Acosh", "%a"), GLSL(SHORT_FLOATS, "Atanh", "%a"),
    GLSL(SHORT_FLOATS, "Pow", "%a %b"), GLSL(SHORT_FLOATS, "Exp", "%a"),
    GLSL(SHORT_FLOATS, "Exp2", "%a"), GLSL(SHORT_FLOATS, "Log", "%a"), GLSL(SHORT_FLOATS, "Log2", "%a"),

    OP(FLOATS, "Dot", "%u %v"), AS(FLOATS, "T3", "OpVectorTimesScalar %T3 %u %d"),
    AS(FLOATS, "M", "OpMatrixTimesScalar %M %m %j"), AS(FLOATS, "T3", "OpVectorTimesMatrix %T3 %v %m"),
    AS(FLOATS, "T3", "OpMatrixTimesVector %T3 %m %v"), AS(FLOATS, "M", "OpMatrixTimesMatrix %M %m %m"),
    AS(FLOATS, "M", "OpOuterProduct %M %u %v"), AS(FLOATS, "M", "OpTranspose %M %m"),
    GLSL(FLOATS, "Determinant", "%m"), GLSL_AS(FLOATS, "M", "MatrixInverse", "%m"),
    GLSL(FLOATS, "Length", "%u"), GLSL(FLOATS, "Distance", "%u %v"),
    GLSL_AS(FLOATS, "T3", "Cross", "%u %v"), GLSL_AS(FLOATS, "T3", "Normalize", "%u"),
    GLSL_AS(FLOATS, "T3", "FaceForward", "%u %v %w"), GLSL_AS(FLOATS, "T3", "Reflect", "%u %v"),
    GLSL_AS(FLOATS, "T3", "Refract", "%u %v %j"),

    AS(INTS & ~INT32, "uint", "OpUConvert %uint %a"), AS(INTS & ~INT32, "uint", "OpSConvert %uint %a"),
    OP(INTS & ~INT32, "UConvert", "%n"), OP(INTS & ~INT32, "SConvert", "%n"),
    {0x08, "uint", "%s = OpSConvert %T %n\n %zero = OpUConvert %T %0u\n"
                   "%t = OpSLessThan %bool %s %zero\n %r = OpSelect %uint %t %1u %0u"},
    AS(INTS, "float", "OpConvertUToF %float %a"), AS(INTS, "float", "OpConvertSToF %float %a"),
    OP(FLOATS, "ConvertUToF", "%n"), OP(FLOATS, "ConvertSToF", "%n"),
    AS(FLOATS, "uint", "OpConvertFToU %uint %a"), AS(FLOATS, "uint", "OpConvertFToS %uint %a"),
    {INTS, "T", "%t = OpBitcast %float %n\n %r = OpConvertFToU %T %t"},
    {INTS, "T", "%t = OpBitcast %float %n\n %r = OpConvertFToS %T %t"},
    AS(FLOAT16 | FLOAT64, "float", "OpFConvert %float %a"),
    {FLOAT16 | FLOAT64, "T", "%t = OpBitcast %float %n\n %r = OpFConvert %T %t"},
    OP(FLOAT32, "QuantizeToF16", "%a"), AS(0x01, "uint", "OpBitcast %uint %x"),
    AS(0x22, "T2", "OpBitcast %T2 %n"), AS(0x88, "uint2", "OpBitcast %uint2 %a"),
    GLSL_AS(FLOAT32, "uint", "PackSnorm4x8", "%x"), GLSL_AS(FLOAT32, "uint", "PackUnorm4x8", "%x"),
    GLSL_AS(FLOAT32, "uint", "PackSnorm2x16", "%y"), GLSL_AS(FLOAT32, "uint", "PackUnorm2x16", "%y"),
    GLSL_AS(FLOAT32, "uint", "PackHalf2x16", "%y"), GLSL_AS(FLOAT32, "T2", "UnpackHalf2x16", "%n"),
    GLSL_AS(FLOAT32, "T4", "UnpackSnorm4x8", "%n"), GLSL_AS(FLOAT32, "T4", "UnpackUnorm4x8", "%n"),
    GLSL_AS(FLOAT32, "T2", "UnpackSnorm2x16", "%n"), GLSL_AS(FLOAT32, "T2", "UnpackUnorm2x16", "%n"),
    GLSL_AS(FLOAT64, "uint2", "UnpackDouble2x32", "%a"),
    {FLOAT64, "T", "%t = OpCompositeConstruct %uint2 %self %n\n %r = OpExtInst %T %glsl PackDouble2x32 %t"},

    OP(INTS | FLOATS, "VectorExtractDynamic", "%x %lane"),
    AS(INTS | FLOATS, "T4", "OpVectorInsertDynamic %T4 %x %a %lane"),
    AS(INTS | FLOATS, "T4", "OpVectorShuffle %T4 %u %y 4 0 2 3"),
    AS(FLOATS, "M", "OpCompositeInsert %M %l %m 2 1"), OP(FLOATS, "CompositeExtract", "%m 1 2"),

    UPDATE("Exchange"), UPDATE("IAdd"), UPDATE("ISub"), UPDATE("SMin"), UPDATE("UMin"),
    UPDATE("SMax"), UPDATE("UMax"), UPDATE("And"), UPDATE("Or"), UPDATE("Xor"),
    ATOMIC("IIncrement %T %at_a %1u %0u"), ATOMIC("IDecrement %T %at_a %1u %0u"),
    ATOMIC("CompareExchange %T %at_a %1u %0u %0u %b %c"),
    ATOMIC("Load %T %at_c %1u %0u\n OpAtomicStore %at_a %1u %0u %b"),

    TEST(INT32, "GroupNonUniformElect %bool %3u"), TEST(INT32, "GroupNonUniformAll %bool %3u %q"),
    TEST(INT32, "GroupNonUniformAny %bool %3u %p"), TEST(INT32, "GroupNonUniformAllEqual %bool %3u %lane"),
    GROUP(INTS | FLOATS, "Broadcast", "%a %2u"), GROUP(INTS | FLOATS, "BroadcastFirst", "%a"),
    GROUP(INTS | FLOATS, "Shuffle", "%a %lane"), GROUP(INT32, "ShuffleXor", "%a %lane"),
    GROUP(INT32, "ShuffleUp", "%a %lane"), GROUP(INT32, "ShuffleDown", "%a %lane"),
    GROUP(INT32, "QuadBroadcast", "%a %1u"), GROUP(INT32, "QuadSwap", "%a %0u"),
    GROUP(INT32, "QuadSwap", "%a %1u"), GROUP(INT32, "QuadSwap", "%a %2u"),
    SCANS(INTS, "IAdd"), SCANS(INTS, "IMul"), SCANS(INTS, "SMin"), SCANS(INTS, "UMin"),
    SCANS(INTS, "SMax"), SCANS(INTS, "UMax"), SCANS(INTS, "BitwiseAnd"), SCANS(INTS, "BitwiseOr"),
    SCANS(INTS, "BitwiseXor"), SCANS(FLOATS, "FAdd"), SCANS(FLOAT32 | FLOAT64, "FMul"),
    SCANS(FLOATS, "FMin"), SCANS(FLOATS, "FMax"), GROUP(INT32, "IAdd", "ClusteredReduce %a %2u"),
    TEST(INT32, "GroupNonUniformLogicalAnd %bool %3u InclusiveScan %p"),
    TEST(INT32, "GroupNonUniformLogicalOr %bool %3u ExclusiveScan %p"),
    TEST(INT32, "GroupNonUniformLogicalXor %bool %3u Reduce %p"),
    AS(INT32, "uint4", "OpGroupNonUniformBallot %uint4 %3u %p"),
    BALLOT("%r = OpGroupNonUniformBallotBitCount %uint %3u Reduce %s"),
    BALLOT("%r = OpGroupNonUniformBallotBitCount %uint %3u InclusiveScan %s"),
    BALLOT("%r = OpGroupNonUniformBallotBitCount %uint %3u ExclusiveScan %s"),
    BALLOT("%r = OpGroupNonUniformBallotFindLSB %uint %3u %s"),
    BALLOT("%r = OpGroupNonUniformBallotFindMSB %uint %3u %s"),
    BALLOT("%t = OpGroupNonUniformInverseBallot %bool %3u %s\n %r = OpSelect %uint %t %1u %0u"),
    BALLOT("%t = OpGroupNonUniformBallotBitExtract %bool %3u %s %lane\n %r = OpSelect %uint %t %1u %0u"),
    {0},
};
/* clang-format on */

bool is_known_driver_fault(const char *driver, const struct operation_case *c)
{
    return (strstr(driver, "SwiftShader") && strstr(c->code, "Atan2")) ||
           (strstr(driver, "llvmpipe (LLVM 15.") && strstr(c->code, "%s %zero"));
}
