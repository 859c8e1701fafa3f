#include "mutator/steps/shapes/debug_info.h"

static struct inst *describe_type(const struct debug_writer *writer, struct inst *type)
{
    struct module *module = writer->module;
    const struct inst *scalar = type_scalar(type);
    bool is_bool = scalar->op == SpvOpTypeBool;
    uint32_t kind = is_bool                        ? NonSemanticShaderDebugInfo100Boolean
                    : scalar->op == SpvOpTypeFloat ? NonSemanticShaderDebugInfo100Float
                    : scalar->words[1]             ? NonSemanticShaderDebugInfo100Signed
                                                   : NonSemanticShaderDebugInfo100Unsigned;
    struct inst *name = debug_string(module, "scalar");
    struct inst *bits = constant_uint32(module, is_bool ? 32 : type_width(type));
    struct inst *encoding = constant_uint32(module, kind);
    struct inst *flags = constant_uint32(module, 0);
    struct inst *basic = debug_write(writer, NULL, DEBUG_OP(TypeBasic),
                                     ARGS(ID(name), ID(bits), ID(encoding), ID(flags)));
    if (!type_is_vector(type))
        return basic;
    return debug_write(writer, NULL, DEBUG_OP(TypeVector),
                       ARGS(ID(basic), ID(constant_uint32(module, type_lanes(type)))));
}

static bool is_describable(const struct inst *type)
{
    return type_is_scalar(type) || type_is_vector(type);
}

/* The local variable that a store writes, if it can be described. */
static struct inst *written_variable(const struct inst *inst)
{
    struct inst *variable = inst->op == SpvOpStore ? operand(inst, 0) : NULL;
    return variable && variable->op == SpvOpVariable && variable->block &&
                   type_pointee(variable->type) == operand(inst, 1)->type
               ? variable
               : NULL;
}

static bool describe_value(struct step_context *cx, struct inst *site)
{
    struct debug_writer writer;
    if (!debug_writer_for(site->block->function, &writer))
        return false;
    struct use *use = pick_operand(cx, site, is_describable);
    if (!use)
        return false;

    struct inst *type = describe_type(&writer, use->value->type);
    struct inst *name = debug_string(cx->module, "local");
    struct inst *line = debug_pick_line(cx);
    struct inst *zero = constant_uint32(cx->module, 0);
    struct inst *flags = constant_uint32(cx->module, NonSemanticShaderDebugInfo100FlagIsLocal);
    struct inst *local = debug_write(&writer, NULL, DEBUG_OP(LocalVariable),
                                     ARGS(ID(name), ID(type), ID(writer.source), ID(line), ID(zero),
                                          ID(writer.scope), ID(flags)));
    struct inst *expression = debug_write(&writer, NULL, DEBUG_OP(Expression), NO_ARGS);
    struct inst *variable = written_variable(site);
    struct builder b = builder_before_use(use);
    debug_write(&writer, &b, DEBUG_OP(Scope), ARGS(ID(writer.scope)));
    return debug_write(&writer, &b, variable ? DEBUG_OP(Declare) : DEBUG_OP(Value),
                       ARGS(ID(local), ID(variable ? variable : use->value), ID(expression)));
}

const struct step step_describe_value = {
    .summary = "Ties a value or local variable to a source variable of a described function.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_has_free_operands,
    .apply = describe_value,
};
