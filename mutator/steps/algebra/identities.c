#include "mutator/steps/algebra/identities.h"

#include <spirv/unified1/GLSL.std.450.h>

#define LEAF(sort, leaf) (&(const struct pattern){SpvOpNop, SORT_##sort, LEAF_##leaf})
#define NODE(sort, op, ...) (&(const struct pattern){SpvOp##op, SORT_##sort, 0, {__VA_ARGS__}})
#define GLSL(name, ...)                                                                            \
    (&(const struct pattern){SpvOpExtInst, SORT_INT, GLSLstd450##name, {__VA_ARGS__}})

/* Variables. Two that share a place, such as B and R, cannot be in one identity. */
#define A LEAF(INT, FIRST)
#define B LEAF(INT, SECOND)
#define C LEAF(INT, THIRD)
#define P LEAF(BOOL, FOURTH)
#define Q LEAF(BOOL, THIRD)
#define R LEAF(BOOL, SECOND)
#define X LEAF(FLOAT, FIRST)
#define Y LEAF(FLOAT, SECOND)

#define ZERO LEAF(INT, ZERO)
#define ONE LEAF(INT, ONE)
#define ONES LEAF(INT, ONES)
#define SIGN_BIT LEAF(INT, SIGN_BIT)
#define LAST_BIT LEAF(INT, LAST_BIT)
#define K LEAF(INT, K)
#define ONE_LEFT_K LEAF(INT, ONE_LEFT_K)
#define LOW_K LEAF(INT, LOW_K)
#define ONES_LEFT_K LEAF(INT, ONES_LEFT_K)
#define ONES_RIGHT_K LEAF(INT, ONES_RIGHT_K)
#define NO LEAF(BOOL, ZERO)
#define YES LEAF(BOOL, ONE)
#define FLOAT_TWO LEAF(FLOAT, FLOAT_TWO)

#define NEG(...) NODE(INT, SNegate, __VA_ARGS__)
#define NOT(...) NODE(INT, Not, __VA_ARGS__)
#define ADD(...) NODE(INT, IAdd, __VA_ARGS__)
#define SUB(...) NODE(INT, ISub, __VA_ARGS__)
#define MUL(...) NODE(INT, IMul, __VA_ARGS__)
#define UDIV(...) NODE(INT, UDiv, __VA_ARGS__)
#define UMOD(...) NODE(INT, UMod, __VA_ARGS__)
#define AND(...) NODE(INT, BitwiseAnd, __VA_ARGS__)
#define OR(...) NODE(INT, BitwiseOr, __VA_ARGS__)
#define XOR(...) NODE(INT, BitwiseXor, __VA_ARGS__)
#define SHL(...) NODE(INT, ShiftLeftLogical, __VA_ARGS__)
#define SHR(...) NODE(INT, ShiftRightLogical, __VA_ARGS__)
#define SAR(...) NODE(INT, ShiftRightArithmetic, __VA_ARGS__)
#define SELECT(...) NODE(INT, Select, __VA_ARGS__)
#define EQ(...) NODE(BOOL, IEqual, __VA_ARGS__)
#define NE(...) NODE(BOOL, INotEqual, __VA_ARGS__)
#define ULT(...) NODE(BOOL, ULessThan, __VA_ARGS__)
#define ULE(...) NODE(BOOL, ULessThanEqual, __VA_ARGS__)
#define SLT(...) NODE(BOOL, SLessThan, __VA_ARGS__)
#define SLE(...) NODE(BOOL, SLessThanEqual, __VA_ARGS__)
#define LNOT(...) NODE(BOOL, LogicalNot, __VA_ARGS__)
#define LAND(...) NODE(BOOL, LogicalAnd, __VA_ARGS__)
#define LOR(...) NODE(BOOL, LogicalOr, __VA_ARGS__)
#define LEQ(...) NODE(BOOL, LogicalEqual, __VA_ARGS__)
#define LNE(...) NODE(BOOL, LogicalNotEqual, __VA_ARGS__)
#define LSELECT(...) NODE(BOOL, Select, __VA_ARGS__)
#define FNEG(...) NODE(FLOAT, FNegate, __VA_ARGS__)
#define FADD(...) NODE(FLOAT, FAdd, __VA_ARGS__)
#define FSUB(...) NODE(FLOAT, FSub, __VA_ARGS__)
#define FMUL(...) NODE(FLOAT, FMul, __VA_ARGS__)
#define FDIV(...) NODE(FLOAT, FDiv, __VA_ARGS__)
#define ABS(...) GLSL(SAbs, __VA_ARGS__)
#define SIGN(...) GLSL(SSign, __VA_ARGS__)
#define UMIN(...) GLSL(UMin, __VA_ARGS__)
#define UMAX(...) GLSL(UMax, __VA_ARGS__)
#define SMIN(...) GLSL(SMin, __VA_ARGS__)
#define SMAX(...) GLSL(SMax, __VA_ARGS__)

const struct algebraic_identity algebraic_identities[] = {
    /* Sums and negations */
    {{SUB(A, B), ADD(A, NEG(B))}},
    {{SUB(A, B), NEG(SUB(B, A))}},
    {{SUB(A, B), NOT(ADD(NOT(A), B))}},
    {{SUB(A, B), SUB(NOT(B), NOT(A))}},
    {{ADD(A, B), SUB(A, NEG(B))}},
    {{ADD(A, B), SUB(SUB(A, NOT(B)), ONE)}},
    {{NEG(A), SUB(ZERO, A)}},
    {{NEG(A), ADD(NOT(A), ONE)}},
    {{NEG(A), MUL(A, ONES)}},
    {{NOT(A), XOR(A, ONES)}},
    {{NOT(A), SUB(ONES, A)}},
    {{ADD(A, ONE), NEG(NOT(A))}},
    {{SUB(A, ONE), NOT(NEG(A))}},
    {{MUL(A, B), MUL(NEG(A), NEG(B))}},
    {{MUL(NEG(A), B), NEG(MUL(A, B))}},

    /* Reassociation */
    {{ADD(ADD(A, B), C), ADD(A, ADD(B, C))}},
    {{SUB(ADD(A, B), C), ADD(A, SUB(B, C))}},
    {{SUB(SUB(A, B), C), SUB(A, ADD(B, C))}},
    {{MUL(MUL(A, B), C), MUL(A, MUL(B, C))}},
    {{AND(AND(A, B), C), AND(A, AND(B, C))}},
    {{OR(OR(A, B), C), OR(A, OR(B, C))}},
    {{XOR(XOR(A, B), C), XOR(A, XOR(B, C))}},
    {{LAND(LAND(P, Q), R), LAND(P, LAND(Q, R))}},
    {{LOR(LOR(P, Q), R), LOR(P, LOR(Q, R))}},

    /* Distribution */
    {{MUL(A, ADD(B, C)), ADD(MUL(A, B), MUL(A, C))}},
    {{MUL(A, SUB(B, C)), SUB(MUL(A, B), MUL(A, C))}},
    {{AND(A, OR(B, C)), OR(AND(A, B), AND(A, C))}},
    {{AND(A, XOR(B, C)), XOR(AND(A, B), AND(A, C))}},
    {{OR(A, AND(B, C)), AND(OR(A, B), OR(A, C))}},
    {{LAND(P, LOR(Q, R)), LOR(LAND(P, Q), LAND(P, R))}},
    {{SHL(ADD(A, B), K), ADD(SHL(A, K), SHL(B, K))}},
    {{SHR(XOR(A, B), K), XOR(SHR(A, K), SHR(B, K))}},
    {{SAR(AND(A, B), K), AND(SAR(A, K), SAR(B, K))}},

    /* Bits, alone and with sums */
    {{AND(A, B), NOT(OR(NOT(A), NOT(B)))}},
    {{OR(A, B), NOT(AND(NOT(A), NOT(B)))}},
    {{XOR(A, B), NOT(XOR(NOT(A), B))}},
    {{XOR(A, B), OR(AND(A, NOT(B)), AND(NOT(A), B))}},
    {{XOR(A, B), AND(OR(A, B), NOT(AND(A, B)))}},
    {{XOR(A, B), SUB(OR(A, B), AND(A, B))}},
    {{ADD(A, B), ADD(OR(A, B), AND(A, B))}},
    {{ADD(A, B), ADD(XOR(A, B), SHL(AND(A, B), ONE))}},
    {{SUB(A, B), SUB(AND(A, NOT(B)), AND(NOT(A), B))}},
    {{OR(A, B), ADD(AND(A, NOT(B)), B)}},
    {{OR(A, B), XOR(XOR(A, B), AND(A, B))}},
    {{AND(A, B), SUB(ADD(A, B), OR(A, B))}},
    {{XOR(A, SIGN_BIT), ADD(A, SIGN_BIT)}},

    /* Shifts, products and quotients */
    {{SHL(A, K), MUL(A, ONE_LEFT_K)}},
    {{SHR(A, K), UDIV(A, ONE_LEFT_K)}},
    {{AND(A, LOW_K), UMOD(A, ONE_LEFT_K)}},
    {{SHL(A, ONE), ADD(A, A)}},
    {{MUL(A, LOW_K), SUB(SHL(A, K), A)}},
    {{AND(A, ONES_LEFT_K), SHL(SHR(A, K), K)}},
    {{AND(A, ONES_RIGHT_K), SHR(SHL(A, K), K)}},
    {{SHR(A, K), AND(SAR(A, K), ONES_RIGHT_K)}},
    {{SAR(A, K), NOT(SAR(NOT(A), K))}},
    {{SAR(A, LAST_BIT), NEG(SHR(A, LAST_BIT))}},
    {{UMOD(A, B), SUB(A, MUL(UDIV(A, B), B))}},

    /* Comparisons */
    {{EQ(A, B), EQ(XOR(A, B), ZERO)}},
    {{EQ(A, B), ULT(SUB(A, B), ONE)}},
    {{EQ(A, B), LAND(ULE(A, B), ULE(B, A))}},
    {{NE(A, B), NE(SUB(A, B), ZERO)}},
    {{NE(A, B), LOR(SLT(A, B), SLT(B, A))}},
    {{ULT(A, B), ULT(NOT(B), NOT(A))}},
    {{SLE(A, B), SLE(NOT(B), NOT(A))}},
    {{SLT(A, B), ULT(XOR(A, SIGN_BIT), XOR(B, SIGN_BIT))}},
    {{ULT(A, B), SLT(ADD(A, SIGN_BIT), ADD(B, SIGN_BIT))}},
    {{ULE(A, B), LOR(ULT(A, B), EQ(A, B))}},
    {{ULE(A, B), EQ(UMIN(A, B), A)}},
    {{SLT(A, B), NE(SMAX(A, B), A)}},
    {{SLT(A, ZERO), NE(AND(A, SIGN_BIT), ZERO)}},
    {{ULT(A, ONE_LEFT_K), EQ(SHR(A, K), ZERO)}},
    {{LAND(EQ(A, ZERO), EQ(B, ZERO)), EQ(OR(A, B), ZERO)}},

    /* Minima, maxima, magnitudes and choices */
    {{UMIN(A, B), SELECT(ULT(A, B), A, B)}},
    {{UMAX(A, B), SELECT(ULT(A, B), B, A)}},
    {{SMIN(A, B), SELECT(SLE(A, B), A, B)}},
    {{SMAX(A, B), SELECT(SLE(A, B), B, A)}},
    {{UMIN(A, B), NOT(UMAX(NOT(A), NOT(B)))}},
    {{UMAX(A, B), NOT(UMIN(NOT(A), NOT(B)))}},
    {{SMIN(A, B), NOT(SMAX(NOT(A), NOT(B)))}},
    {{SMAX(A, B), NOT(SMIN(NOT(A), NOT(B)))}},
    {{ADD(A, B), ADD(SMIN(A, B), SMAX(A, B))}},
    {{ABS(A), ABS(NEG(A))}},
    {{ABS(A), SMAX(A, NEG(A))}},
    {{ABS(A), SELECT(SLT(A, ZERO), NEG(A), A)}},
    {{ABS(A), SUB(XOR(A, SAR(A, LAST_BIT)), SAR(A, LAST_BIT))}},
    {{SIGN(A), SMAX(SMIN(A, ONE), ONES)}},
    {{SELECT(P, A, B), SELECT(LNOT(P), B, A)}},
    {{SELECT(P, A, ZERO), AND(A, SELECT(P, ONES, ZERO))}},
    {{SELECT(LAND(P, Q), A, B), SELECT(P, SELECT(Q, A, B), B)}},
    {{ADD(SELECT(P, A, B), C), SELECT(P, ADD(A, C), ADD(B, C))}},

    /* Booleans */
    {{LAND(P, Q), LNOT(LOR(LNOT(P), LNOT(Q)))}},
    {{LOR(P, Q), LNOT(LAND(LNOT(P), LNOT(Q)))}},
    {{LAND(P, Q), LSELECT(P, Q, NO)}},
    {{LOR(P, Q), LSELECT(P, YES, Q)}},
    {{LNOT(P), LNE(P, YES)}},
    {{LNOT(P), LSELECT(P, NO, YES)}},
    {{LEQ(P, Q), LNE(LNOT(P), Q)}},
    {{LNE(P, Q), LAND(LOR(P, Q), LNOT(LAND(P, Q)))}},
    {{LSELECT(P, Q, R), LOR(LAND(P, Q), LAND(LNOT(P), R))}},

    /* Floats: both sides round one real number. Nothing undoes these, so none may feed itself. */
    {{FSUB(X, Y), FADD(X, FNEG(Y))}},
    {{FMUL(X, FLOAT_TWO), FADD(X, X)}},
    {{FMUL(FNEG(X), Y), FNEG(FMUL(X, Y))}},
    {{FDIV(FNEG(X), Y), FNEG(FDIV(X, Y))}},
};
const uint32_t algebraic_identity_count = COUNT_OF(algebraic_identities);

const struct algebraic_identity algebraic_equations[] = {
    {{A, SUB(ADD(A, B), B)}},
    {{A, ADD(SUB(A, B), B)}},
    {{A, SUB(B, SUB(B, A))}},
    {{A, NEG(SUB(SUB(B, A), B))}},
    {{A, SUB(SUB(ADD(A, ADD(B, C)), B), C)}},
    {{A, XOR(XOR(A, B), B)}},
    {{A, OR(AND(A, B), AND(A, NOT(B)))}},
    {{A, AND(A, OR(A, B))}},
    {{A, OR(A, AND(A, B))}},
    {{A, OR(SHL(SHR(A, K), K), AND(A, LOW_K))}},
    {{A, SUB(MUL(A, ADD(B, ONE)), MUL(A, B))}},
    {{A, ADD(MUL(UDIV(A, OR(B, ONE)), OR(B, ONE)), UMOD(A, OR(B, ONE)))}},
    {{A, UMIN(A, UMAX(A, B))}},
    {{A, SMAX(A, SMIN(A, B))}},
    {{A, MUL(ABS(A), SIGN(A))}},
    {{A, SELECT(EQ(A, B), B, A)}},
    {{P, LNE(LNE(P, Q), Q)}},
    {{P, LEQ(Q, LEQ(Q, P))}},
    {{P, LOR(LAND(P, Q), LAND(P, LNOT(Q)))}},
    {{P, LAND(P, LOR(P, Q))}},
};
const uint32_t algebraic_equation_count = COUNT_OF(algebraic_equations);
