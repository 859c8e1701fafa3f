/* Parses a module, and picks its entry point. */
#include "harnesses/interpreter/loader.h"
#include "mutator/ir/binary.h"

enum {
    LOAD_FUEL = 1 << 26
};

static void number_results(struct loader *l)
{
    uint32_t count = 1;
    foreach_inst_in_module (inst, l->module)
        inst->order = inst->id ? count++ : 0;
    /* One more ends the last function's parameters. */
    l->values = machine_alloc(&l->m, count + 1, sizeof *l->values);
    l->types = machine_zeroed(&l->m, count, sizeof *l->types);
    l->decorations = machine_zeroed(&l->m, count, sizeof *l->decorations);
    const struct inst *nothing = &l->module->nothing;
    struct value none = {.type = type_of(l, nothing), .size = UINT32_MAX, .source = nothing};
    foreach_inst_in_module (inst, l->module) {
        l->values[inst->order] = none;
        l->values[inst->order].source = inst;
    }
    l->values[0] = l->values[count] = none;
}

static bool can_run_stage(SpvExecutionModel stage)
{
    return stage == SpvExecutionModelGLCompute || stage == SpvExecutionModelVertex ||
           stage == SpvExecutionModelFragment;
}

static void consider_entry_point(struct loader *l, const struct inst *inst)
{
    struct program *program = l->program;
    SpvExecutionModel stage = inst->words[0];
    const char *name = (const char *)&inst->words[2];
    require(&l->m, memchr(name, '\0', (inst->word_count - 2U) * sizeof(uint32_t)));
    if (l->options->entry_point && strcmp(l->options->entry_point, name) != 0)
        return;
    if (can_run_stage(stage) ? program->entry_count++ == l->options->entry_index
                             : !l->entry_point) {
        l->entry_point = inst;
        program->entry_point = name;
        program->stage = stage;
    }
}

static void read_mode(struct loader *l, const struct inst *inst)
{
    l->program->modes |= inst->words[1] < 64 ? (uint64_t)1 << inst->words[1] : 0;
    if (inst->word_count < 3)
        return;
    if (inst->words[1] == SpvExecutionModeOutputVertices)
        l->program->output_vertices = inst->words[2];
    struct float_mode *mode =
        &l->program->float_modes[float_format(inst->words[2]) - float_formats];
    mode->keeps_denormals |= inst->words[1] == SpvExecutionModeDenormPreserve;
    mode->flushes_denormals |= inst->words[1] == SpvExecutionModeDenormFlushToZero;
    mode->keeps_specials |= inst->words[1] == SpvExecutionModeSignedZeroInfNanPreserve;
    if (inst->words[1] == SpvExecutionModeRoundingModeRTE)
        mode->rounding = ROUND_NEAREST;
    if (inst->words[1] == SpvExecutionModeRoundingModeRTZ)
        mode->rounding = ROUND_TO_ZERO;
}

static bool is_our_mode(const struct loader *l, const struct inst *inst, uint32_t operands)
{
    return (inst->op == SpvOpExecutionMode || inst->op == SpvOpExecutionModeId) &&
           inst->word_count == 2 + operands && l->entry_point &&
           operand(inst, 0) == operand(l->entry_point, 1);
}

static void read_workgroup_size(struct loader *l)
{
    uint32_t *size = l->program->workgroup_size;
    const inst_list *globals = &l->module->globals;
    /* The built-in comes later in a module, and overrides a mode. */
    for (uint32_t i = 0; i < globals->count; i++) {
        const struct inst *inst = globals->at[i];
        const struct value *value = value_of(l, inst);
        for (uint32_t axis = 0; axis < 3; axis++) {
            if (is_our_mode(l, inst, 3) && inst->words[1] == SpvExecutionModeLocalSize)
                size[axis] = inst->words[2 + axis];
            else if (is_our_mode(l, inst, 3) && inst->words[1] == SpvExecutionModeLocalSizeId &&
                     inst->op == SpvOpExecutionModeId)
                size[axis] = (uint32_t)constant_bits(l, operand(inst, 2 + axis));
            else if (value->is_constant && value->size == 3 &&
                     decorations_of(l, inst)->built_in == SpvBuiltInWorkgroupSize)
                size[axis] = (uint32_t)scalars_of(&l->m, value)[axis].bits;
        }
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (l->program->stage != SpvExecutionModelGLCompute)
            size[axis] = 1;
        if (!size[axis])
            stop(&l->m, STATUS_UNSUPPORTED, "its workgroup is empty");
        if (size[axis] > MAX_INVOCATIONS || workgroup_invocations(l->program) > MAX_INVOCATIONS)
            stop(&l->m, STATUS_LIMIT, "its workgroup has more than 1,024 invocations");
    }
}

static void read_global(struct loader *l, const struct inst *inst)
{
    l->declaration = (struct instruction){.cause = cause_of(l, inst)};
    if (inst->op == SpvOpEntryPoint)
        consider_entry_point(l, inst);
    else if (is_our_mode(l, inst, 0) || is_our_mode(l, inst, 1))
        read_mode(l, inst);
    else if (inst->section == SECTION_ANNOTATIONS)
        read_decorations(l, inst);
    else if (inst->section == SECTION_DECLARATIONS && op_has(inst->op, OP_HAS_TYPE))
        declare_constant(l, inst);
    else if (inst->section == SECTION_DECLARATIONS)
        declare_type(l, inst);
}

static void load(struct machine *m)
{
    struct loader *l = (struct loader *)m;
    struct program *program = l->program;
    struct binary binary;
    struct id_table ids;
    struct problem problem;
    require(m, binary_read(m->arena, program->words, program->word_count * sizeof(uint32_t),
                           &binary, &problem));
    l->module = module_parse(m->arena, m->arena, binary, &ids, &problem);
    require(m, l->module);
    program->words = l->parsed_words = binary.words;
    number_results(l);

    list_push(m->arena, &program->constants, exact(0));
    m->values[0] = m->values[1] = program->constants.at;
    for (uint32_t i = 0; i <= VARIABLE_OWN; i++)
        list_push(m->arena, &program->variables,
                  ((struct variable){.type = l->values[0].type, .storage = SpvStorageClassMax}));
    for (uint32_t i = 0; i < l->module->globals.count; i++)
        read_global(l, l->module->globals.at[i]);
    l->declaration.cause = 0;
    if (program->on_device)
        separate_bindings(l);
    program->is_reflected = l->entry_point;
    if (!l->entry_point || !can_run_stage(program->stage))
        stop(m, STATUS_UNSUPPORTED, "it has no such compute, vertex or fragment entry point");
    read_workgroup_size(l);
    decode_functions(l);
    const struct value *entry = value_of(l, operand(l->entry_point, 1));
    require(m, entry->source->op == SpvOpFunction);
    program->entry = entry->slot;
}

void program_load(struct program *program, struct arena *arena, const uint32_t *words, size_t count,
                  const struct program_options *options)
{
    *program = (struct program){.words = words,
                                .word_count = (uint32_t)count,
                                .granule_shift = 2,
                                .nominal = options->nominal,
                                .on_device = options->on_device};
    for (uint32_t i = 0; i < COUNT_OF(program->float_modes); i++)
        program->float_modes[i] = (struct float_mode){.format = &float_formats[i],
                                                      .working = &float_formats[i],
                                                      .rounding = ROUND_EITHER_WAY,
                                                      .nominal = options->nominal};
    /* A constant's operation may never be used, so it is at worst undefined. */
    struct loader l = {.m = {.arena = arena,
                             .fuel = LOAD_FUEL,
                             .program = program,
                             .launch = &(struct launch){.lenient = true},
                             .current = &l.declaration},
                       .program = program,
                       .options = options};
    machine_guard(&l.m, load);
    program->ending = l.m.outcome.ending;
}
