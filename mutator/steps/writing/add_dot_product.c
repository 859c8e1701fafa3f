#include "mutator/steps/writing/expressions.h"
#include "mutator/steps/writing/results.h"

enum {
    NEW_CAPABILITY_ONE_IN = 48 /* sites */
};

static struct requirement dot_requirement(SpvCapability capability)
{
    return (struct requirement){capability, SPIRV_VERSION(1, 6), "SPV_KHR_integer_dot_product"};
}

/* Four products of bytes cannot overflow a word, so a saturating sum is defined too. */
static bool add_dot_product(struct writer *w)
{
    bool is_packed = !(w->habits.kinds & 1 << KIND_U8) || one_in(w->cx, 2);
    struct requirement input = dot_requirement(is_packed ? SpvCapabilityDotProductInput4x8BitPacked
                                                         : SpvCapabilityDotProductInput4x8Bit);
    struct requirement product = dot_requirement(SpvCapabilityDotProduct);
    if (!may_require(w->cx, input) || !may_require(w->cx, product) ||
        (!module_has_capability(w->module, input.capability) &&
         !one_in(w->cx, NEW_CAPABILITY_ONE_IN)))
        return false;
    require(w->module, input);
    require(w->module, product);

    SpvOp op = SpvOpSDot + pick_below(w->cx, SpvOpSUDotAccSat + 1 - SpvOpSDot);
    bool is_signed = op != SpvOpUDot && op != SpvOpUDotAccSat;
    bool is_second_signed = op == SpvOpSDot || op == SpvOpSDotAccSat;
    struct inst *type = type_of_kind(w, KIND_U32 + is_signed);
    struct args args = args_new(w->module, 4);
    for (uint32_t i = 0; i < 2; i++) {
        struct inst *bytes =
            is_packed ? type : type_of_shape(w, KIND_U8 + (i ? is_second_signed : is_signed), 4, 1);
        args_add(&args, ID(write_value(w, bytes, any_value(false),
                                       pick_below(w->cx, DEPTH_OPERATION + 1))));
    }
    if (op >= SpvOpSDotAccSat)
        args_add(&args, ID(write_value(w, type, any_value(false), DEPTH_LEAF)));
    if (is_packed)
        args_add(&args, LITERAL(SpvPackedVectorFormatPackedVectorFormat4x8Bit));
    observe(w, writer_remember(w, build_args(&w->b, op, type, args), any_value(false)));
    return true;
}

const struct step step_add_dot_product = {
    .summary = "Computes an integer dot product of bytes, packed in words or not.",
    .weight = 3,
    STATEMENT(add_dot_product),
};
