/* Descriptors and push constants, and whether the device takes them. */
#include "harnesses/targets/pipelines/plan.h"

enum {
    MAX_BINDING_NUMBER = 65535,       /* drivers keep tables that are indexed by it */
    MAX_ACCELERATION_STRUCTURES = 16, /* every device with the feature takes as many */
};

#define TYPE(name) VK_DESCRIPTOR_TYPE_##name
#define TYPE_BIT(name) (1U << TYPE(name))

static VkDescriptorType type_for(const struct variable *variable)
{
    const struct type *type = descriptor_type(variable);
    const struct type *image = image_of_handle(type);
    if (type->op == SpvOpTypeStruct && variable->storage != SpvStorageClassUniformConstant)
        return buffer_kind_of(variable) == BUFFER_UNIFORM ? TYPE(UNIFORM_BUFFER)
                                                          : TYPE(STORAGE_BUFFER);
    if (type->op == SpvOpTypeSampler)
        return TYPE(SAMPLER);
    if (type->op == SpvOpTypeAccelerationStructureKHR)
        return TYPE(ACCELERATION_STRUCTURE_KHR);
    if (image->op != SpvOpTypeImage)
        return TYPE(MAX_ENUM);
    if (image->dim == SpvDimBuffer)
        return image->is_storage_image ? TYPE(STORAGE_TEXEL_BUFFER) : TYPE(UNIFORM_TEXEL_BUFFER);
    return image->dim == SpvDimSubpassData ? TYPE(INPUT_ATTACHMENT)
           : image != type                 ? TYPE(COMBINED_IMAGE_SAMPLER)
           : image->is_storage_image       ? TYPE(STORAGE_IMAGE)
                                           : TYPE(SAMPLED_IMAGE);
}

static bool has_sampler(VkDescriptorType type)
{
    return type == TYPE(SAMPLER) || type == TYPE(COMBINED_IMAGE_SAMPLER);
}

static bool has_image(VkDescriptorType type)
{
    return (type >= TYPE(COMBINED_IMAGE_SAMPLER) && type <= TYPE(STORAGE_TEXEL_BUFFER)) ||
           type == TYPE(INPUT_ATTACHMENT);
}

static bool are_one_image(const struct planned_binding *a, const struct planned_binding *b)
{
    const struct type *first = bound_image(a);
    const struct type *second = bound_image(b);
    return binding_format(a) == binding_format(b) && first->dim == second->dim &&
           first->is_arrayed == second->is_arrayed &&
           first->is_multisampled == second->is_multisampled &&
           a->variable->attachment == b->variable->attachment;
}

/* One combined descriptor can serve an image and a sampler. */
static const char *share_binding(const struct plan *plan, struct planned_binding *binding,
                                 struct planned_binding other)
{
    if (binding->type != other.type &&
        (binding->type > TYPE(SAMPLED_IMAGE) || other.type > TYPE(SAMPLED_IMAGE)))
        return "a binding with two kinds of descriptor";
    if (plan->launch &&
        ((has_image(binding->type) && has_image(other.type) && !are_one_image(binding, &other)) ||
         (has_sampler(binding->type) && has_sampler(other.type) &&
          binding->sampler_compares != other.sampler_compares)))
        return "a binding with two kinds of image or sampler";
    if (binding->type == TYPE(SAMPLER))
        binding->variable = other.variable;
    if (binding->type != other.type)
        binding->type = TYPE(COMBINED_IMAGE_SAMPLER);
    binding->sampler_compares |= other.sampler_compares;
    binding->count = other.count > binding->count ? other.count : binding->count;
    return NULL;
}

static struct planned_binding *find_binding(struct plan *plan, uint32_t set, uint32_t number)
{
    for (uint32_t i = 0; i < plan->binding_count; i++)
        if (plan->bindings[i].set == set && plan->bindings[i].binding == number)
            return &plan->bindings[i];
    return NULL;
}

/* A script's launch decides how many buffers an array of no stated length has. */
static uint32_t count_for(const struct plan *plan, const struct variable *variable)
{
    if (!plan->launch)
        return descriptor_count(variable, (struct input_set){0});
    if (!has_buffers(variable) || !is_descriptor_array(variable) || variable->type->count)
        return descriptor_count(variable, plan->launch->set);
    uint32_t count = 1;
    while (launch_buffer(plan->launch, variable->set, variable->binding, count))
        count++;
    return count;
}

static const char *add_variable(struct plan *plan, const struct variable *variable)
{
    VkDescriptorType type = type_for(variable);
    struct planned_binding wanted = {
        variable->set, variable->binding, count_for(plan, variable),
        type,          variable,          has_sampler(type) && variable->compares};
    if (type == TYPE(MAX_ENUM))
        return "the type of a resource";
    if (type == TYPE(ACCELERATION_STRUCTURE_KHR) &&
        (plan->launch || !driver_offers(plan->driver, "accelerationStructure")))
        return "an acceleration structure";
    if (wanted.set >= MAX_SETS || wanted.binding > MAX_BINDING_NUMBER ||
        wanted.set >= plan->driver->properties.limits.maxBoundDescriptorSets)
        return "the number of a set or binding";
    struct planned_binding *earlier = find_binding(plan, wanted.set, wanted.binding);
    if (earlier)
        return share_binding(plan, earlier, wanted);
    if (plan->binding_count == MAX_BINDINGS)
        return "the number of its bindings";
    plan->bindings[plan->binding_count++] = wanted;
    plan->set_count = wanted.set < plan->set_count ? plan->set_count : wanted.set + 1;
    return NULL;
}

static uint64_t descriptors_among(const struct plan *plan, uint32_t type_bits)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < plan->binding_count; i++) {
        VkDescriptorType type = plan->bindings[i].type;
        if (type_bits >> (type < 31 ? type : 31) & 1)
            count += plan->bindings[i].count;
    }
    return count;
}

static bool is_within_limits(const struct plan *plan)
{
    const VkPhysicalDeviceLimits *limits = &plan->driver->properties.limits;
    const uint32_t written =
        TYPE_BIT(STORAGE_BUFFER) | TYPE_BIT(STORAGE_IMAGE) | TYPE_BIT(STORAGE_TEXEL_BUFFER);
    uint32_t attachments = colour_attachment_count(plan);
#define LIMITS(name) limits->maxPerStageDescriptor##name, limits->maxDescriptorSet##name
    const struct {
        uint32_t types, in_stage, in_all, others;
    } rows[] = {
        {TYPE_BIT(SAMPLER) | TYPE_BIT(COMBINED_IMAGE_SAMPLER), LIMITS(Samplers)},
        {TYPE_BIT(SAMPLED_IMAGE) | TYPE_BIT(COMBINED_IMAGE_SAMPLER) |
             TYPE_BIT(UNIFORM_TEXEL_BUFFER),
         LIMITS(SampledImages)},
        {TYPE_BIT(STORAGE_IMAGE) | TYPE_BIT(STORAGE_TEXEL_BUFFER), LIMITS(StorageImages)},
        {TYPE_BIT(UNIFORM_BUFFER), LIMITS(UniformBuffers)},
        {TYPE_BIT(STORAGE_BUFFER), LIMITS(StorageBuffers),
         plan->stage != VK_SHADER_STAGE_COMPUTE_BIT},
        {TYPE_BIT(INPUT_ATTACHMENT), LIMITS(InputAttachments)},
        {1U << 31, MAX_ACCELERATION_STRUCTURES, UINT32_MAX},
        {~TYPE_BIT(SAMPLER), limits->maxPerStageResources, UINT32_MAX, attachments},
        {plan->stage == VK_SHADER_STAGE_FRAGMENT_BIT ? written : 0,
         limits->maxFragmentCombinedOutputResources, UINT32_MAX, attachments},
        {plan->launch ? UINT32_MAX : 0, MAX_DESCRIPTORS, UINT32_MAX, 1},
    };
#undef LIMITS
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        uint64_t count = descriptors_among(plan, rows[i].types) + rows[i].others;
        if (count > rows[i].in_stage || count > rows[i].in_all)
            return false;
    }
    return true;
}

static const char *add_input_attachments(struct plan *plan, const struct planned_binding *binding)
{
    uint64_t end = (uint64_t)binding->variable->attachment + binding->count;
    if (plan->stage != VK_SHADER_STAGE_FRAGMENT_BIT || end > MAX_INPUT_ATTACHMENTS ||
        end > plan->driver->properties.limits.maxPerStageDescriptorInputAttachments ||
        !driver_takes_image(plan->driver, binding))
        return "an input attachment";
    for (uint32_t element = 0; element < binding->count; element++) {
        uint32_t index = binding->variable->attachment + element;
        if (plan->input_attachments[index].binding && plan->launch)
            return "an input attachment with two bindings";
        plan->input_attachments[index].binding = binding;
        plan->input_attachments[index].element = element;
    }
    if (end > plan->input_attachment_count)
        plan->input_attachment_count = (uint32_t)end;
    return NULL;
}

static const char *contents_lack(const struct plan *plan, const struct planned_binding *binding)
{
    const VkPhysicalDeviceLimits *limits = &plan->driver->properties.limits;
    if (has_image(binding->type) && !driver_takes_image(plan->driver, binding))
        return "the format or shape of an image";
    for (uint32_t i = 0; has_buffers(binding->variable) && i < binding->count; i++) {
        const struct buffer *buffer =
            launch_buffer(plan->launch, binding->set, binding->binding, i);
        if (buffer ? plan->program->on_device && buffer->kind != buffer_kind_of(binding->variable)
                   : binding->set != KNOWN_SET || binding->binding != KNOWN_BINDING)
            return "a binding with no buffer";
        uint32_t size = (buffer ? buffer : &known_buffer)->size;
        if (has_image(binding->type)                ? size != IMAGE_TEXELS * TEXEL_BYTES
            : binding->type == TYPE(UNIFORM_BUFFER) ? size > limits->maxUniformBufferRange
                                                    : size > limits->maxStorageBufferRange)
            return "the size of a buffer";
    }
    return NULL;
}

const char *plan_bindings(struct plan *plan)
{
    const char *lack = NULL;
    const struct buffer *pushed =
        plan->launch ? launch_buffer(plan->launch, SET_PUSH_CONSTANTS, 0, 0) : NULL;
    uint64_t push_bytes = 0;
    plan->set_count = 1;
    foreach_used_variable (variable, plan->program) {
        if (variable->storage == SpvStorageClassPushConstant) {
            uint64_t extent = type_extent(variable->type, (struct matrix_layout){0}, 0);
            push_bytes = extent > push_bytes ? extent : push_bytes;
            lack = variable->type->op == SpvOpTypeStruct ? lack : "the type of a resource";
        } else if (!lack &&
                   (has_buffers(variable) || variable->storage == SpvStorageClassUniformConstant)) {
            lack = add_variable(plan, variable);
        }
    }
    if (push_bytes > plan->driver->properties.limits.maxPushConstantsSize ||
        (plan->launch && push_bytes > (pushed ? pushed->size : 0)))
        return "the size of its push constants";
    plan->push_bytes = (uint32_t)(push_bytes + 3) / 4 * 4;
    while (find_binding(plan, 0, plan->partner_binding))
        plan->partner_binding++;
    if (!lack && !is_within_limits(plan))
        return "the number of its descriptors";
    for (uint32_t i = 0; i < plan->binding_count && !lack; i++) {
        if (plan->bindings[i].type == TYPE(INPUT_ATTACHMENT))
            lack = add_input_attachments(plan, &plan->bindings[i]);
        else if (plan->launch)
            lack = contents_lack(plan, &plan->bindings[i]);
    }
    return lack;
}
