/* Decides whether a module is legal work for a driver, and which stages it needs around it. */
#include "harnesses/targets/pipelines/plan.h"

#define STAGE(name) VK_SHADER_STAGE_##name##_BIT

enum {
    MESH_SHARED_BYTES = 28672 /* what every device with mesh shaders has */
};

struct location_survey {
    struct planned_location *locations;
    uint32_t *count;
    bool is_attached; /* as attributes or attachments */
    const char *lack;
};

static void survey_scalar(void *context, struct stage_scalar scalar)
{
    struct location_survey *survey = context;
    if (scalar.offset >= LOCATION_BLOCK_BYTES || scalar.type->width < 16) {
        survey->lack = "the location or type of an input or output";
    } else if (scalar.location != POSITION_LOCATION) {
        struct planned_location *location = &survey->locations[scalar.location];
        const struct type *earlier = location->scalar;
        location->scalar = scalar.type;
        location->components |= 1U << scalar.component;
        *survey->count = scalar.location < *survey->count ? *survey->count : scalar.location + 1;
        if (survey->is_attached &&
            (!location_format(location) || (earlier && earlier != scalar.type)))
            survey->lack = "the type of an attribute or attachment";
    }
}

static const char *survey_locations(struct plan *plan)
{
    struct location_survey inputs = {plan->inputs, &plan->input_count,
                                     plan->stage == STAGE(VERTEX)};
    struct location_survey outputs = {plan->outputs, &plan->output_count,
                                      plan->stage == STAGE(FRAGMENT)};
    foreach_used_variable (variable, plan->program) {
        if (variable->storage == SpvStorageClassInput)
            visit_locations(plan->program, variable, survey_scalar, &inputs);
        else if (variable->storage == SpvStorageClassOutput && !is_second_source(variable))
            visit_locations(plan->program, variable, survey_scalar, &outputs);
        else if (variable->storage == SpvStorageClassOutput && plan->launch &&
                 !driver_offers(plan->driver, "dualSrcBlend"))
            return "an output for dual-source blending";
    }
    return inputs.lack ? inputs.lack : outputs.lack;
}

static bool add_partner(struct plan *plan, SpvExecutionModel model, SpvStorageClass facing)
{
    if (facing == SpvStorageClassOutput &&
        !driver_offers(plan->driver, "vertexPipelineStoresAndAtomics"))
        return false;
    struct words module = partner_module(plan, model, facing);
    if (!module.count || driver_lacks_for_module(plan->driver, module, env_lowest_vulkan(module)))
        return false;
    plan->partners[plan->partner_count++] = (struct stage_code){vulkan_stage_of(model), module};
    return true;
}

static bool add_partners(struct plan *plan)
{
    const SpvStorageClass nothing = SpvStorageClassMax;
    switch (plan->program->stage) {
    case SpvExecutionModelVertex:
        /* Only a geometry stage sees a vertex wherever its position is. It can do without. */
        if (driver_offers(plan->driver, "geometryShader"))
            add_partner(plan, SpvExecutionModelGeometry, SpvStorageClassOutput);
        return true;
    case SpvExecutionModelTessellationControl:
        return add_partner(plan, SpvExecutionModelVertex, SpvStorageClassInput) &&
               add_partner(plan, SpvExecutionModelTessellationEvaluation, SpvStorageClassOutput);
    case SpvExecutionModelTessellationEvaluation:
        return add_partner(plan, SpvExecutionModelVertex, nothing) &&
               add_partner(plan, SpvExecutionModelTessellationControl, SpvStorageClassInput);
    case SpvExecutionModelGeometry:
    case SpvExecutionModelFragment:
        return add_partner(plan, SpvExecutionModelVertex, SpvStorageClassInput);
    case SpvExecutionModelTaskEXT:
        return add_partner(plan, SpvExecutionModelMeshEXT, nothing);
    default:
        return !(plan->stage & RAY_STAGES) || plan->stage == VK_SHADER_STAGE_RAYGEN_BIT_KHR ||
               add_partner(plan, SpvExecutionModelRayGenerationKHR, nothing);
    }
}

/* By the standard layout of storage buffers, which Vulkan makes the bound for shared memory. */
static uint64_t standard_size(const struct type *type, uint32_t *alignment)
{
    if (!type_is_composite(type) || type->op == SpvOpTypeVector) {
        *alignment = scalar_bytes(type) * (type->size == 3 ? 4 : type->size + !type->size);
        return (uint64_t)scalar_bytes(type) * type->size;
    }
    uint64_t size = 0;
    *alignment = 1;
    for (uint32_t i = 0; i < (type->op == SpvOpTypeStruct ? type->count : 1) && type->size; i++) {
        uint32_t part_alignment;
        uint64_t part = standard_size(member_type(type, i), &part_alignment);
        size = (size + part_alignment - 1) / part_alignment * part_alignment + part;
        *alignment = part_alignment > *alignment ? part_alignment : *alignment;
    }
    size = (size + *alignment - 1) / *alignment * *alignment;
    return type->op == SpvOpTypeStruct ? size : size * type->count;
}

static uint64_t shared_bytes(const struct program *program)
{
    uint64_t bytes = 0;
    foreach_used_variable (variable, program) {
        if (variable->storage != SpvStorageClassWorkgroup)
            continue;
        uint32_t alignment;
        uint64_t size = standard_size(variable->type, &alignment);
        bytes = (bytes + alignment - 1) / alignment * alignment + size;
    }
    return program->lays_out_workgroup ? program->shared_bytes : bytes;
}

static const char *workgroup_lacks(const struct plan *plan)
{
    const VkPhysicalDeviceLimits *limits = &plan->driver->properties.limits;
    const struct program *program = plan->program;
    for (uint32_t axis = 0; axis < 3; axis++)
        if (!program->workgroup_size[axis] ||
            program->workgroup_size[axis] > limits->maxComputeWorkGroupSize[axis] ||
            (plan->launch &&
             plan->launch->workgroups[axis] > limits->maxComputeWorkGroupCount[axis]))
            return "its workgroup";
    if (workgroup_invocations(program) > limits->maxComputeWorkGroupInvocations)
        return "its workgroup";
    return shared_bytes(program) > limits->maxComputeSharedMemorySize ? "its shared memory" : NULL;
}

static const char *launch_lacks(const struct plan *plan)
{
    const struct launch *launch = plan->launch;
    if (!driver_can_run(plan->driver))
        return "the device, which only compiles";
    if (!(plan->stage & (STAGE(COMPUTE) | STAGE(VERTEX) | STAGE(FRAGMENT))))
        return "its stage, which is only compiled";
    if (plan->stage != STAGE(COMPUTE) && !launch_buffer(launch, SET_LOCATIONS, 0, 0) &&
        launch->fuel)
        return "a launch with no outputs";
    if (!driver_keeps_subgroup_size(plan->driver, plan->module, plan->program))
        return "the size of its subgroups";
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < launch->buffers.count; i++)
        bytes += room_for(launch->buffers.at[i].size);
    return launch->fuel && launch->buffers.count <= MAX_BUFFERS && bytes <= MAX_BUFFER_BYTES
               ? NULL
               : "the size of its buffers";
}

static const char *stage_lacks(struct plan *plan)
{
    SpvExecutionModel model = plan->program->stage;
    if (model == SpvExecutionModelGLCompute)
        return workgroup_lacks(plan);
    if (model == SpvExecutionModelMeshEXT || model == SpvExecutionModelTaskEXT)
        return shared_bytes(plan->program) > MESH_SHARED_BYTES ? "its shared memory" : NULL;
    if (model > SpvExecutionModelGLCompute)
        return plan->stage & RAY_STAGES && driver_offers(plan->driver, "rayTracingPipeline")
                   ? NULL
                   : "its stage";
    const char *lack = survey_locations(plan);
    uint32_t attachments = colour_attachment_count(plan);
    if (attachments > plan->driver->properties.limits.maxColorAttachments ||
        (attachments > 1 && !driver_offers(plan->driver, "independentBlend")))
        return "the number of its attachments";
    return lack;
}

const char *plan_pipeline(struct plan *plan, const struct driver *driver, struct words module,
                          const struct program *program, const struct launch *launch)
{
    *plan = (struct plan){driver, module, program, launch, vulkan_stage_of(program->stage)};
    if (!program->is_reflected)
        return "its declarations";
    if (program->specializations.count > MAX_SPECIALIZATIONS)
        return "the number of its specialization constants";
    const char *lack = launch ? launch_lacks(plan) : NULL;
    lack = lack ? lack : stage_lacks(plan);
    lack = lack ? lack : plan_bindings(plan);
    return lack || add_partners(plan) ? lack : "an interface that no partner stage can match";
}

const char *driver_lacks(const struct driver *driver, struct words module, const char *env,
                         const struct program *program, const struct launch *launch)
{
    struct plan plan;
    const char *lack = driver_lacks_for_module(driver, module, env);
    return lack ? lack : plan_pipeline(&plan, driver, module, program, launch);
}
