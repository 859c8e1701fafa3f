/* Values that are the same in every invocation: constants, and the pointers to variables. */
#include "harnesses/interpreter/loader.h"
#include "harnesses/interpreter/operations/rules.h"

struct value *declare_value(struct loader *l, const struct inst *inst)
{
    struct value *value = value_of(l, inst);
    value->type = type_of(l, inst->type);
    value->relaxed = is_decorated(decorations_of(l, inst), SpvDecorationRelaxedPrecision);
    return value;
}

uint32_t allocate_registers(struct loader *l, uint32_t count)
{
    uint32_t first = l->program->register_count;
    if (count >= MAX_SCALARS - first)
        stop(&l->m, STATUS_LIMIT, "its values and variables are too large");
    l->program->register_count += count;
    return first;
}

/* Undefined, to begin with. */
static struct scalar *allocate_constant(struct loader *l, struct value *value)
{
    struct program *program = l->program;
    if (value->type->size >= MAX_SCALARS / 4 - program->constants.count)
        stop(&l->m, STATUS_LIMIT, "its constants are too large");
    spend(&l->m, value->type->size);
    value->is_constant = true;
    value->size = value->type->size;
    value->slot = program->constants.count;
    for (uint32_t i = 0; i < value->size; i++)
        list_push(l->m.arena, &program->constants, undefined(&l->m));
    l->m.values[1] = program->constants.at;
    return scalars_of(&l->m, value);
}

uint64_t constant_bits(const struct loader *l, const struct inst *inst)
{
    const struct value *value = value_of(l, inst);
    if (!value->is_constant || value->type->op != SpvOpTypeInt)
        return 0;
    const struct scalar *scalar = scalars_of(&l->m, value);
    return scalar->certainty == VALUE_EXACT ? scalar->bits : 0;
}

static const struct specialization *
find_specialization(struct loader *l, const specialization_list *list, uint32_t id)
{
    spend(&l->m, list->count);
    for (uint32_t i = list->count; i--;)
        if (list->at[i].id == id)
            return &list->at[i];
    return NULL;
}

/* Several constants may share an id. */
static uint64_t specialized(struct loader *l, const struct type *type, uint32_t id, uint64_t bits)
{
    const struct input_set *set = l->options->varied_by;
    const struct specialization *earlier = find_specialization(l, &l->program->specializations, id);
    const struct specialization *given =
        earlier ? earlier : find_specialization(l, &l->options->specializations, id);
    struct input_place place = {SET_SPECIALIZATIONS, id, 0};
    l->program->has_spec_ids = true;
    if (given)
        bits = given->bits;
    else if (set)
        bits = input_for_type(*set, place, type);
    struct specialization used = {id, scalar_bytes(type), bits};
    if (!earlier && (given || set))
        list_push(l->m.arena, &l->program->specializations, used);
    return type->op == SpvOpTypeBool ? bits != 0 : bits;
}

static void declare_scalar(struct loader *l, const struct inst *inst, struct value *value)
{
    const struct type *type = value->type;
    require(&l->m, type->size == 1 && type->width);
    uint64_t bits = inst->op == SpvOpConstantTrue || inst->op == SpvOpSpecConstantTrue;
    memcpy(&bits, inst->words, inst->word_count > 1 ? sizeof bits : inst->word_count * 4);
    const struct decorations *decorations = decorations_of(l, inst);
    if (is_decorated(decorations, SpvDecorationSpecId))
        bits = specialized(l, type, decorations->spec_id, bits);
    struct scalar *scalar = allocate_constant(l, value);
    *scalar = exact(bits & low_bits(type->width));
    enter_type(&l->m, type, scalar);
}

static void declare_null(struct loader *l, struct value *value)
{
    struct scalar *scalars = allocate_constant(l, value);
    for (uint32_t i = 0; i < value->size; i++) {
        scalars[i] = exact(0);
        enter_type(&l->m, type_at(value->type, i), &scalars[i]);
    }
}

static void declare_computed(struct loader *l, const struct inst *inst, uint32_t op, uint32_t first)
{
    struct value *value = value_of(l, inst);
    allocate_constant(l, value);
    l->declaration = decode_instruction(l, inst, op, first);
    for (uint32_t i = 0; i < l->declaration.count; i++) {
        const struct value *operand = l->declaration.operands[i];
        require(&l->m, operand != value && (operand->is_constant || operand->size == UINT32_MAX));
    }
    l->declaration.execute(&l->m, &l->declaration);
}

static bool is_in_interface(const struct loader *l, const struct inst *variable)
{
    foreach_use (use, variable)
        if (use->user == l->entry_point)
            return true;
    return false;
}

static void place_stage_variable(struct loader *l, struct variable *variable,
                                 const struct inst *inst)
{
    const struct decorations *decorations = decorations_of(l, inst);
    variable->binding_word = 0;
    variable->place = stage_place_of(decorations);
    variable->is_flat = is_decorated(decorations, SpvDecorationFlat);
    variable->is_uninterpolated = decorations->per_vertex;
    variable->is_patch =
        is_decorated(decorations, SpvDecorationPatch) || has_patch_members(variable->type);
    if (!is_decorated(decorations, SpvDecorationBuiltIn) &&
        !is_decorated(decorations, SpvDecorationLocation) &&
        variable->type->op == SpvOpTypeStruct && variable->type->count)
        decorations = member_decorations(l, operand(inst->type, 1), 0);
    bool is_built_in = is_decorated(decorations, SpvDecorationBuiltIn);
    variable->set = is_built_in ? SET_BUILT_INS : SET_LOCATIONS;
    variable->binding = is_built_in ? decorations->built_in
                                    : (decorations->index << 16) + decorations->location * 4 +
                                          decorations->component;
    variable->is_used = is_in_interface(l, inst);
    l->program->tells_subgroups_apart |=
        variable->is_used && is_built_in && is_about_subgroups(variable->binding);
    l->program->tells_pixels_apart |=
        variable->is_used && is_built_in && variable->storage == SpvStorageClassInput &&
        (variable->binding == SpvBuiltInFragCoord || variable->binding == SpvBuiltInSampleMask ||
         variable->binding == SpvBuiltInHelperInvocation);
}

static void place_shared_variable(struct loader *l, struct variable *variable)
{
    uint64_t *bytes = &l->program->shared_bytes;
    if (variable->type->is_block) {
        uint64_t extent = type_extent(variable->type, (struct matrix_layout){0}, 0);
        *bytes = extent > *bytes ? extent : *bytes;
        l->program->lays_out_workgroup = true;
    } else {
        variable->slot = (uint32_t)(*bytes / sizeof(uint64_t));
        *bytes += variable->type->size * sizeof(uint64_t);
    }
    if (*bytes >= MAX_SCALARS)
        stop(&l->m, STATUS_LIMIT, "its shared memory is too large");
}

static void declare_variable(struct loader *l, const struct inst *inst, struct value *value)
{
    require(&l->m, value->type->op == SpvOpTypePointer);
    const struct decorations *decorations = decorations_of(l, inst);
    struct variable variable = {
        .type = value->type->element,
        .storage = value->type->storage,
        .set = decorations->set,
        .binding = decorations->binding,
        .declared_binding = decorations->binding,
        .binding_word = decorations->binding_word,
        .cause = cause_of(l, inst),
        .initializer = inst->word_count > 1 ? value_of(l, operand(inst, 1)) : NULL,
        .attachment = decorations->attachment,
        .is_aliased = is_decorated(decorations, SpvDecorationAliased),
        .is_relaxed = value->relaxed,
        .is_used = inst->uses,
    };
    if (variable.storage == SpvStorageClassInput || variable.storage == SpvStorageClassOutput)
        place_stage_variable(l, &variable, inst);
    if (l->program->on_device && variable.storage == SpvStorageClassUniformConstant)
        variable.compares = is_compared(l, inst, 0);
    if (variable.storage == SpvStorageClassPushConstant)
        variable.set = SET_PUSH_CONSTANTS;
    if (inst->uses && variable.storage == SpvStorageClassWorkgroup)
        place_shared_variable(l, &variable);
    if (inst->uses && is_own_storage(variable.storage))
        variable.slot = allocate_registers(l, variable.type->size);

    struct scalar *pointer = allocate_constant(l, value);
    *pointer = exact(variable.slot);
    pointer->pointer = (struct pointer){
        .variable = is_own_storage(variable.storage) ? VARIABLE_OWN : l->program->variables.count,
        .end = UINT32_MAX,
        .relaxed = value->relaxed,
        .coherent = variable.storage == SpvStorageClassWorkgroup ||
                    is_decorated(decorations, SpvDecorationCoherent),
    };
    if (!inst->block)
        list_push(l->m.arena, &l->program->variables, variable);
}

bool declare_constant(struct loader *l, const struct inst *inst)
{
    l->declaration = (struct instruction){.cause = cause_of(l, inst)};
    struct value *value = declare_value(l, inst);
    if (value->type->op == SpvOpNop || value->type->size == MAX_SCALARS)
        return false;
    switch (inst->op) {
    case SpvOpUndef:
        allocate_constant(l, value);
        return true;
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant:
        declare_scalar(l, inst, value);
        break;
    case SpvOpConstantNull:
        declare_null(l, value);
        break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        declare_computed(l, inst, SpvOpCompositeConstruct, 0);
        break;
    case SpvOpSpecConstantOp:
        require(&l->m, is_constant_operation(inst->words[0]));
        declare_computed(l, inst, inst->words[0], 1);
        break;
    case SpvOpVariable:
        declare_variable(l, inst, value);
        return true;
    default:
        return false;
    }
    relax(&l->m, value->type, scalars_of(&l->m, value), value->relaxed);
    return true;
}
