/* Writes the stages that go around a lone shader. Their values pass through a buffer, so that a
 * compiler cannot fold them into the shader, and one module serves every input set. */
#include "harnesses/support/files.h"
#include "harnesses/targets/pipelines/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum part {
    CAPABILITIES,
    INTERFACE,
    MODES,
    DECORATIONS,
    DECLARATIONS,
    MEMBERS, /* of the buffer's block */
    BODY,
    PARTS
};

enum {
    KEPT_PARTNERS = 256,
    MOST_PATCH_VERTICES = 32,
    /* Numbers, vectors and matrices have ids below this, which follow from what they are. */
    FIRST_FRESH_ID = 1 << 8,
};

struct writer {
    const struct plan *plan;
    SpvExecutionModel model;
    bool feeds; /* it comes before the shader */
    FILE *parts[PARTS];
    bool is_declared[FIRST_FRESH_ID];
    uint32_t next_id, member_count;
    uint32_t word; /* the id of the unsigned type */

    const struct type *type; /* of the variable being copied, without its array of vertices */
    uint32_t variable, vertex;
};

#define put(w, part, ...) fprintf((w)->parts[part], __VA_ARGS__)

static uint32_t constant(struct writer *w, uint32_t value)
{
    put(w, DECLARATIONS, "%%%u = OpConstant %%%u %u\n", w->next_id, w->word, value);
    return w->next_id++;
}

static uint32_t array_of(struct writer *w, uint32_t element, uint32_t count)
{
    uint32_t length = constant(w, count);
    put(w, DECLARATIONS, "%%%u = OpTypeArray %%%u %%%u\n", w->next_id, element, length);
    return w->next_id++;
}

static uint32_t pointer_to(struct writer *w, const char *storage, uint32_t type)
{
    put(w, DECLARATIONS, "%%%u = OpTypePointer %s %%%u\n", w->next_id, storage, type);
    return w->next_id++;
}

static uint32_t number_type(struct writer *w, const struct type *scalar, uint32_t rows,
                            uint32_t columns)
{
    bool is_float = scalar->op == SpvOpTypeFloat;
    uint32_t kind = is_float ? 3 : 1U + scalar->is_signed;
    uint32_t id = kind << 6 | scalar->width / 32 << 4 | (rows - 1) << 2 | (columns - 1);
    if (w->is_declared[id])
        return id;
    w->is_declared[id] = true;
    if (rows > 1) {
        uint32_t element = number_type(w, scalar, columns > 1 ? rows : 1, 1);
        put(w, DECLARATIONS, "%%%u = OpType%s %%%u %u\n", id, columns > 1 ? "Matrix" : "Vector",
            element, columns > 1 ? columns : rows);
        return id;
    }
    put(w, DECLARATIONS, is_float ? "%%%u = OpTypeFloat %u\n" : "%%%u = OpTypeInt %u %u\n", id,
        scalar->width, scalar->is_signed);
    if (scalar->width == 16)
        put(w, CAPABILITIES,
            "OpCapability StorageInputOutput16\nOpCapability StorageBuffer16BitAccess\n");
    if (scalar->width != 32)
        put(w, CAPABILITIES, "OpCapability %s%u\n", is_float ? "Float" : "Int", scalar->width);
    return id;
}

/* `member` is UINT32_MAX for a variable. */
static void decorate_place(struct writer *w, uint32_t id, uint32_t member,
                           const struct stage_place *place, bool is_patch)
{
    char start[48];
    snprintf(start, sizeof start,
             member == UINT32_MAX ? "OpDecorate %%%u" : "OpMemberDecorate %%%u %u", id, member);
    if (place->is_built_in)
        put(w, DECORATIONS, "%s BuiltIn !%u\n", start, place->built_in);
    if (place->has_location)
        put(w, DECORATIONS, "%s Location %u\n", start, place->location);
    if (place->component)
        put(w, DECORATIONS, "%s Component %u\n", start, place->component);
    if (is_patch)
        put(w, DECORATIONS, "%s Patch\n", start);
}

static uint32_t mirror_type(struct writer *w, const struct type *type)
{
    if (type->op == SpvOpTypeArray)
        return array_of(w, mirror_type(w, type->element), type->count);
    if (type->op == SpvOpTypeMatrix)
        return number_type(w, type->scalar, type->element->count, type->count);
    if (type->op != SpvOpTypeStruct)
        return number_type(w, type->scalar, type->size, 1);
    uint32_t *members = must(calloc(type->count + 1, sizeof *members));
    uint32_t id = w->next_id++;
    for (uint32_t i = 0; i < type->count; i++) {
        members[i] = mirror_type(w, type->members[i].type);
        decorate_place(w, id, i, &type->members[i].place, type->members[i].is_patch);
    }
    put(w, DECLARATIONS, "%%%u = OpTypeStruct", id);
    for (uint32_t i = 0; i < type->count; i++)
        put(w, DECLARATIONS, " %%%u", members[i]);
    put(w, DECLARATIONS, "\n");
    if (type->is_block)
        put(w, DECORATIONS, "OpDecorate %%%u Block\n", id);
    free(members);
    return id;
}

static uint32_t stage_variable(struct writer *w, const char *storage, uint32_t type,
                               const struct stage_place *place, bool is_patch)
{
    uint32_t pointer = pointer_to(w, storage, type);
    uint32_t id = w->next_id++;
    put(w, DECLARATIONS, "%%%u = OpVariable %%%u %s\n", id, pointer, storage);
    put(w, INTERFACE, " %%%u", id);
    decorate_place(w, id, UINT32_MAX, place, is_patch);
    return id;
}

static uint32_t load_built_in(struct writer *w, SpvBuiltIn built_in)
{
    uint32_t variable =
        stage_variable(w, "Input", w->word,
                       &(struct stage_place){.built_in = built_in, .is_built_in = true}, false);
    put(w, BODY, "%%%u = OpLoad %%%u %%%u\n", w->next_id, w->word, variable);
    return w->next_id++;
}

/* The caller may add indices, and ends the line. */
static uint32_t start_chain_in_buffer(struct writer *w, uint32_t member_type, uint32_t offset,
                                      uint32_t type)
{
    put(w, MEMBERS, " %%%u", member_type);
    put(w, DECORATIONS, "OpMemberDecorate %%block %u Offset %u\n", w->member_count, offset);
    if (w->feeds)
        put(w, DECORATIONS, "OpMemberDecorate %%block %u NonWritable\n", w->member_count);
    uint32_t pointer = pointer_to(w, "StorageBuffer", type);
    uint32_t member = constant(w, w->member_count++);
    put(w, BODY, "%%%u = OpAccessChain %%%u %%buffer %%%u", w->next_id, pointer, member);
    return w->next_id++;
}

static void copy(struct writer *w, uint32_t type, uint32_t to, uint32_t from)
{
    put(w, BODY, "\n%%%u = OpLoad %%%u %%%u\nOpStore %%%u %%%u\n", w->next_id, type, from, to,
        w->next_id);
    w->next_id++;
}

static void copy_scalar(void *context, struct stage_scalar scalar)
{
    struct writer *w = context;
    uint32_t type = mirror_type(w, scalar.type);
    uint32_t in_buffer = start_chain_in_buffer(w, type, scalar.offset, type);
    uint32_t pointer = pointer_to(w, w->feeds ? "Output" : "Input", type);
    uint32_t in_variable = w->next_id++;
    put(w, BODY, "\n%%%u = OpAccessChain %%%u %%%u", in_variable, pointer, w->variable);
    if (w->vertex)
        put(w, BODY, " %%%u", w->vertex);
    uint64_t rest = scalar.index;
    for (const struct type *whole = w->type; type_is_composite(whole);) {
        uint32_t index = member_holding(whole, rest);
        put(w, BODY, " %%%u", constant(w, index));
        rest -= member_first(whole, index);
        whole = member_type(whole, index);
    }
    copy(w, type, w->feeds ? in_variable : in_buffer, w->feeds ? in_buffer : in_variable);
}

static void count_scalar(void *count, struct stage_scalar scalar)
{
    ++*(uint32_t *)count;
}

static uint32_t patch_vertices(const struct plan *plan)
{
    return plan->program->output_vertices ? plan->program->output_vertices : 3;
}

static void mirror_variable(struct writer *w, const struct variable *variable, uint32_t vertex)
{
    const struct program *program = w->plan->program;
    uint32_t scalars = 0;
    visit_locations(program, variable, count_scalar, &scalars);
    if (!scalars)
        return;
    w->type = is_per_vertex(program, variable) ? variable->type->element : variable->type;
    w->vertex = variable->is_patch ? 0 : vertex;
    uint32_t type = mirror_type(w, w->type);
    if (w->vertex)
        type = array_of(w, type,
                        w->model == SpvExecutionModelGeometry ? 1
                        : w->feeds                            ? patch_vertices(w->plan)
                                                              : MOST_PATCH_VERTICES);
    w->variable = stage_variable(w, w->feeds ? "Output" : "Input", type, &variable->place,
                                 variable->is_patch && !has_patch_members(variable->type));
    visit_locations(program, variable, copy_scalar, w);
}

static void write_position(struct writer *w)
{
    uint32_t vector = number_type(w, &(struct type){.op = SpvOpTypeFloat, .width = 32}, 4, 1);
    uint32_t corners = array_of(w, vector, 3);
    put(w, DECORATIONS, "OpDecorate %%%u ArrayStride %u\n", corners, LOCATION_BYTES);
    uint32_t position = stage_variable(
        w, "Output", vector,
        &(struct stage_place){.built_in = SpvBuiltInPosition, .is_built_in = true}, false);
    uint32_t vertex = load_built_in(w, SpvBuiltInVertexIndex);
    uint32_t corner = start_chain_in_buffer(w, corners, CORNERS_OFFSET, vector);
    put(w, BODY, " %%%u", vertex);
    copy(w, vector, position, corner);
}

/* The two tessellation stages must between them give each of these, and may not disagree. */
static void write_tessellation_modes(struct writer *w)
{
    static const SpvExecutionMode choices[][3] = {
        {SpvExecutionModeTriangles, SpvExecutionModeQuads, SpvExecutionModeIsolines},
        {SpvExecutionModeSpacingEqual, SpvExecutionModeSpacingFractionalEven,
         SpvExecutionModeSpacingFractionalOdd},
        {SpvExecutionModeVertexOrderCw, SpvExecutionModeVertexOrderCcw,
         SpvExecutionModeVertexOrderCw},
    };
    put(w, CAPABILITIES, "OpCapability Tessellation\n");
    put(w, MODES, "OpExecutionMode %%main OutputVertices %u\n", patch_vertices(w->plan));
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        size_t choice = COUNT_OF(choices[i]) - 1;
        while (choice && !plan_has_mode(w->plan, choices[i][choice]))
            choice--;
        put(w, MODES, "OpExecutionMode %%main !%u\n", choices[i][choice]);
    }
}

/* Returns the index for arrays over vertices, or 0 if the stage has none. */
static uint32_t write_stage(struct writer *w)
{
    switch (w->model) {
    case SpvExecutionModelGeometry:
        put(w, CAPABILITIES, "OpCapability Geometry\n");
        put(w, MODES,
            "OpExecutionMode %%main InputPoints\nOpExecutionMode %%main OutputLineStrip\n"
            "OpExecutionMode %%main Invocations 1\nOpExecutionMode %%main OutputVertices 2\n");
        return constant(w, 0);
    case SpvExecutionModelTessellationControl:
    case SpvExecutionModelTessellationEvaluation:
        write_tessellation_modes(w);
        return w->feeds ? load_built_in(w, SpvBuiltInInvocationId) : constant(w, 0);
    case SpvExecutionModelMeshEXT:
        put(w, CAPABILITIES, "OpCapability MeshShadingEXT\nOpExtension \"SPV_EXT_mesh_shader\"\n");
        put(w, MODES,
            "OpExecutionMode %%main LocalSize 1 1 1\nOpExecutionMode %%main OutputTrianglesEXT\n"
            "OpExecutionMode %%main OutputVertices 3\n"
            "OpExecutionMode %%main OutputPrimitivesEXT 1\n");
        return 0;
    case SpvExecutionModelRayGenerationKHR:
        put(w, CAPABILITIES, "OpCapability RayTracingKHR\nOpExtension \"SPV_KHR_ray_tracing\"\n");
        return 0;
    default:
        return 0;
    }
}

static void write_parts(struct writer *w, SpvStorageClass facing)
{
    w->word = number_type(w, &(struct type){.op = SpvOpTypeInt, .width = 32}, 1, 1);
    uint32_t vertex = write_stage(w);
    foreach_used_variable (variable, w->plan->program)
        if (variable->storage == facing)
            mirror_variable(w, variable, vertex);
    if (w->plan->stage == VK_SHADER_STAGE_FRAGMENT_BIT)
        write_position(w);
    if (w->member_count) {
        put(w, DECORATIONS,
            "OpDecorate %%block Block\nOpDecorate %%buffer DescriptorSet 0\n"
            "OpDecorate %%buffer Binding %u\n",
            w->plan->partner_binding);
        put(w, MEMBERS,
            "\n%%pointer = OpTypePointer StorageBuffer %%block\n"
            "%%buffer = OpVariable %%pointer StorageBuffer");
    }
}

static const char *model_name(SpvExecutionModel model)
{
    static const char *const names[] = {"Vertex", "TessellationControl", "TessellationEvaluation",
                                        "Geometry"};
    return model < COUNT_OF(names)             ? names[model]
           : model == SpvExecutionModelMeshEXT ? "MeshEXT"
                                               : "RayGenerationKHR";
}

static char *partner_text(const struct plan *plan, SpvExecutionModel model, SpvStorageClass facing)
{
    struct writer w = {plan, model, facing == SpvStorageClassInput, .next_id = FIRST_FRESH_ID};
    char *parts[PARTS];
    size_t sizes[PARTS];
    for (enum part i = 0; i < PARTS; i++)
        w.parts[i] = must(open_memstream(&parts[i], &sizes[i]));
    write_parts(&w, facing);
    for (enum part i = 0; i < PARTS; i++)
        fclose(w.parts[i]);
    char *text = format("OpCapability Shader\n%sOpMemoryModel Logical GLSL450\n"
                        "OpEntryPoint %s %%main \"main\"%s\n%s%s%s%%block = OpTypeStruct%s\n"
                        "%%void = OpTypeVoid\n%%function = OpTypeFunction %%void\n"
                        "%%main = OpFunction %%void None %%function\n%%entry = OpLabel\n"
                        "%sOpReturn\nOpFunctionEnd\n",
                        parts[CAPABILITIES], model_name(model), parts[INTERFACE], parts[MODES],
                        parts[DECORATIONS], parts[DECLARATIONS], parts[MEMBERS], parts[BODY]);
    for (enum part i = 0; i < PARTS; i++)
        free(parts[i]);
    return text;
}

struct words partner_module(const struct plan *plan, SpvExecutionModel model,
                            SpvStorageClass facing)
{
    /* The partners of one plan must not push each other out. */
    static struct kept_partner {
        uint64_t hash;
        struct words module;
    } kept[MAX_PARTNERS][KEPT_PARTNERS];
    char *text = partner_text(plan, model, facing);
    uint64_t hash = XXH3_64bits(text, strlen(text));
    struct kept_partner *slot = &kept[plan->partner_count][hash % KEPT_PARTNERS];
    if (slot->hash != hash) {
        free(slot->module.at);
        *slot = (struct kept_partner){hash};
        size_t line;
        struct message why;
        if (assemble(text, &slot->module, &line, &why)) {
            slot->module.at[1] =
                model < SpvExecutionModelGLCompute ? SPIRV_VERSION(1, 3) : SPIRV_VERSION(1, 4);
            if (!validate(slot->module, env_lowest_vulkan(slot->module), "", &why))
                slot->module.count = 0;
        }
    }
    free(text);
    return slot->module;
}
