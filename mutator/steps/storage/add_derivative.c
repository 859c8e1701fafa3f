#include "mutator/steps/storage/images.h"

static bool add_derivative(struct writer *w)
{
    const struct requirement control = {SpvCapabilityDerivativeControl};
    enum {
        PLAIN_FORMS = SpvOpDPdxFine - SpvOpDPdx,
        ALL_FORMS = SpvOpFwidthCoarse + 1 - SpvOpDPdx
    };
    if (!image_may_take_derivatives(w))
        return false;
    uint32_t form = pick_below(w->cx, may_require(w->cx, control) ? ALL_FORMS : PLAIN_FORMS);
    if (form >= PLAIN_FORMS)
        require(w->module, control);
    struct inst *type = pick_numeric_type(w, KINDS_SINGLE);
    struct inst *value = write_value(w, type, any_value(true), pick_depth(w));
    value = build(&w->b, (SpvOp)(SpvOpDPdx + form), type, ID(value));
    observe(w, writer_remember(w, value, any_value(false)));
    return true;
}

const struct step step_add_derivative = {
    .summary = "Takes a derivative where the fragments of a quad are together.",
    .weight = 1,
    STATEMENT(add_derivative),
};
