/* Puts a decoration where it may not be. */
#include "mutator/steps/breaks/rule.h"

/* A rule that the decoration breaks on any of these instructions. */
#define TARGET_RULE(name, site_scope, decoration, literal, text, ...)                              \
    static bool name(struct step_context *cx, struct inst *site)                                   \
    {                                                                                              \
        return decorate(cx, site, decoration, literal);                                            \
    }                                                                                              \
    RULE(name, site_scope, text, __VA_ARGS__)

static bool decorate(struct step_context *cx, struct inst *target, SpvDecoration decoration,
                     uint32_t literal)
{
    if (!module_is_shader(cx->module))
        return false;
    if (literal == NO_LITERAL)
        add_decoration(cx->module, target, decoration);
    else
        add_literal_decoration(cx->module, target, decoration, literal);
    return true;
}

TARGET_RULE(spec_id_target, SCOPE_GLOBAL, SpvDecorationSpecId, 1000 + pick_below(cx, 1000),
            "Puts SpecId on what is no scalar specialization constant (3.20).", SpvOpConstant,
            SpvOpConstantComposite, SpvOpSpecConstantComposite, SpvOpSpecConstantOp, SpvOpVariable);
TARGET_RULE(block_target, SCOPE_GLOBAL, SpvDecorationBlock, NO_LITERAL,
            "Puts Block on what is no struct type (3.20).", SpvOpTypeArray, SpvOpTypeVector,
            SpvOpTypePointer, SpvOpVariable);
TARGET_RULE(stride_target, SCOPE_GLOBAL, SpvDecorationArrayStride, 16,
            "Puts ArrayStride on what is no array or pointer type (3.20).", SpvOpTypeInt,
            SpvOpTypeFloat, SpvOpTypeVector, SpvOpTypeMatrix, SpvOpConstant);
TARGET_RULE(binding_target, SCOPE_GLOBAL,
            one_in(cx, 2) ? SpvDecorationBinding : SpvDecorationDescriptorSet, 0,
            "Puts Binding or DescriptorSet on what is no variable (3.20).", SpvOpTypeStruct,
            SpvOpTypePointer, SpvOpConstant, SpvOpFunction);
TARGET_RULE(majorness_target, SCOPE_GLOBAL,
            one_in(cx, 2) ? SpvDecorationRowMajor : SpvDecorationColMajor, NO_LITERAL,
            "Puts RowMajor or ColMajor on what is no member (3.20).", SpvOpTypeMatrix,
            SpvOpTypeStruct, SpvOpVariable);
TARGET_RULE(non_writable_target, SCOPE_BODY, SpvDecorationNonWritable, NO_LITERAL,
            "Puts NonWritable on what is no memory object (3.20).", SpvOpIAdd, SpvOpFAdd, SpvOpFMul,
            SpvOpLabel, SpvOpIEqual);

static bool no_wrap_target(struct step_context *cx, struct inst *site)
{
    return cx->module->version >= SPIRV_VERSION(1, 4) &&
           decorate(cx, site,
                    one_in(cx, 2) ? SpvDecorationNoSignedWrap : SpvDecorationNoUnsignedWrap,
                    NO_LITERAL);
}
RULE(no_wrap_target, SCOPE_BODY, "Promises no wrapping of what cannot wrap (3.20).", SpvOpLoad,
     SpvOpFAdd, SpvOpBitwiseAnd, SpvOpBitwiseXor, SpvOpUDiv, SpvOpPhi);

static bool decorate_member(struct step_context *cx, struct inst *type, uint32_t member)
{
    return module_is_shader(cx->module) &&
           inst_add_global(cx->module, SpvOpMemberDecorate,
                           ARGS(ID(type), LITERAL(member), LITERAL(SpvDecorationRelaxedPrecision)));
}

static bool decorated_member_index(struct step_context *cx, struct inst *site)
{
    return decorate_member(cx, site, one_in(cx, 4) ? UINT32_MAX : site->word_count);
}
RULE(decorated_member_index, SCOPE_GLOBAL,
     "Decorates a member past a struct's last (OpMemberDecorate).", SpvOpTypeStruct);

static bool decorated_member_type(struct step_context *cx, struct inst *site)
{
    return decorate_member(cx, site, 0);
}
RULE(decorated_member_type, SCOPE_GLOBAL,
     "Decorates a member of what is no struct (OpMemberDecorate).", SpvOpTypeVector, SpvOpTypeArray,
     SpvOpTypeMatrix, SpvOpTypePointer);

static bool named_member_index(struct step_context *cx, struct inst *site)
{
    uint32_t member = site->word_count + pick_below(cx, 2);
    return inst_add_global(cx->module, SpvOpMemberName,
                           args_then_string(cx->module, ARGS(ID(site), LITERAL(member)), "m"));
}
RULE(named_member_index, SCOPE_GLOBAL, "Names a member past a struct's last (OpMemberName).",
     SpvOpTypeStruct);

static bool repeated_decoration(struct step_context *cx, struct inst *site)
{
    uint32_t at = site->op == SpvOpMemberDecorate ? 2 : 1;
    uint32_t kind = site->words[at];
    if (site->word_count != at + 2 ||
        (kind != SpvDecorationArrayStride && kind != SpvDecorationMatrixStride))
        return false;
    struct args args = args_of(cx->module, site, 0);
    return inst_add_global(cx->module, site->op, args);
}
RULE(repeated_decoration, SCOPE_GLOBAL, "Gives a type or member its stride twice (2.16.1).",
     SpvOpDecorate, SpvOpMemberDecorate);

static bool both_majornesses(struct step_context *cx, struct inst *site)
{
    bool is_by_row = site->words[2] == SpvDecorationRowMajor;
    const struct inst *matrix = type_member(operand(site, 0), site->words[1]);
    /* Only a square one takes the same room both ways. */
    if ((!is_by_row && site->words[2] != SpvDecorationColMajor) || !matrix ||
        matrix->op != SpvOpTypeMatrix || matrix->words[1] != type_lanes(operand(matrix, 0)))
        return false;
    struct args args = args_of(cx->module, site, 0);
    args.at[2] = LITERAL(is_by_row ? SpvDecorationColMajor : SpvDecorationRowMajor);
    return inst_add_global(cx->module, site->op, args);
}
RULE(both_majornesses, SCOPE_GLOBAL, "Gives a member both RowMajor and ColMajor (2.16.2).",
     SpvOpMemberDecorate);

static bool mixed_built_ins(struct step_context *cx, struct inst *site)
{
    if (!rule_member_decoration(site, 0, SpvDecorationBuiltIn) || site->word_count < 2)
        return false;
    uint32_t member = 1 + pick_below(cx, site->word_count - 1U);
    return !(site->flags & INST_PINNED) &&
           rule_remove_note(cx, rule_member_decoration(site, member, SpvDecorationBuiltIn));
}
RULE(mixed_built_ins, SCOPE_GLOBAL, "Leaves one member of a built-in struct plain (2.16.1).",
     SpvOpTypeStruct);
