#include "mutator/steps/writing/result_outputs.h"

#include "mutator/steps/locations.h"
#include "mutator/steps/writing/results.h"
#include "mutator/steps/writing/types.h"

#define RESULTS_NAME GENERATED_PREFIX "results"

enum {
    LANES = 4,
    OUTPUTS = 2
};

static const enum scalar_kind output_kinds[OUTPUTS] = {KIND_U32, KIND_F32};

bool result_outputs_find(struct writer *w)
{
    uint32_t found = 0;
    foreach_operand (use, w->entry) {
        struct inst *variable = use->value;
        if (variable->op != SpvOpVariable ||
            !type_points_into(variable->type, SpvStorageClassOutput) ||
            !annotation_names(variable, RESULTS_NAME))
            continue;
        struct inst *type = type_pointee(variable->type);
        for (uint32_t i = 0; i < OUTPUTS; i++) {
            if (type_lanes(type) == LANES && kind_of(type_scalar(type)) == output_kinds[i]) {
                found += !w->results.variables[i];
                w->results.variables[i] = variable;
            }
        }
    }
    return found == OUTPUTS ||
           locations_free(w->cx->profile, w->entry, SpvStorageClassOutput).count >= OUTPUTS - found;
}

static struct inst *declare_output(struct writer *w, enum scalar_kind kind)
{
    struct module *module = w->module;
    struct inst *type = type_of_shape(w, kind, LANES, 1);
    struct inst *zero = constant_null(module, type);
    uint32_t location = locations_free(w->cx->profile, w->entry, SpvStorageClassOutput).first;
    struct inst *output = add_listed_variable(module, SpvStorageClassOutput, type);
    inst_rewrite(module, output, SpvOpVariable, ARGS(LITERAL(SpvStorageClassOutput), ID(zero)));
    add_literal_decoration(module, output, SpvDecorationLocation, location);
    inst_add_global(module, SpvOpName, args_then_string(module, ARGS(ID(output)), RESULTS_NAME));
    return output;
}

void result_outputs_mix(struct writer *w, struct inst *value)
{
    struct module *module = w->module;
    uint32_t index = type_is_made_of(value->type, SpvOpTypeFloat);
    if (!w->results.variables[index])
        w->results.variables[index] = declare_output(w, output_kinds[index]);
    struct inst *pointer = w->results.variables[index];
    if (type_is_vector(value->type)) {
        value = build_four_lanes(&w->b, value);
    } else {
        struct inst *lane_pointer =
            type_pointer(module, SpvStorageClassOutput, type_of_kind(w, output_kinds[index]));
        pointer = build(&w->b, SpvOpAccessChain, lane_pointer, ID(pointer),
                        ID(constant_uint32(module, pick_below(w->cx, LANES))));
    }
    build_store(&w->b, pointer, build_mixed(&w->b, build_load(&w->b, pointer), value));
}
