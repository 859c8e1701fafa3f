/* The fixed state of a graphics pipeline: one pixel, and nothing that changes what a shader gives.
 */
#include "harnesses/targets/pipelines/pipeline.h"

struct attachment_list {
    VkAttachmentDescription at[MAX_LOCATIONS + MAX_INPUT_ATTACHMENTS];
    uint32_t count;
};

static const VkAttachmentReference unused = {VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};

static VkAttachmentReference attach(struct attachment_list *list, VkFormat format, uint32_t samples)
{
    list->at[list->count] = (VkAttachmentDescription){.format = format,
                                                      .samples = samples,
                                                      .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                                      .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                                      .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                      .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    return (VkAttachmentReference){list->count++, VK_IMAGE_LAYOUT_GENERAL};
}

static bool create_render_pass(struct pipeline *pipeline, const struct plan *plan)
{
    struct attachment_list list = {0};
    VkAttachmentReference colours[MAX_LOCATIONS];
    VkAttachmentReference inputs[MAX_INPUT_ATTACHMENTS];
    for (uint32_t i = 0; i < colour_attachment_count(plan); i++)
        colours[i] =
            plan->outputs[i].scalar ? attach(&list, location_format(&plan->outputs[i]), 1) : unused;
    for (uint32_t i = 0; i < plan->input_attachment_count; i++) {
        const struct planned_binding *binding = plan->input_attachments[i].binding;
        inputs[i] = binding ? attach(&list, binding_format(binding),
                                     image_shape_of(bound_image(binding)).samples)
                            : unused;
    }
    VkRenderPassCreateInfo pass = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = list.count,
        .pAttachments = list.at,
        .subpassCount = 1,
        .pSubpasses = &(VkSubpassDescription){.inputAttachmentCount = plan->input_attachment_count,
                                              .pInputAttachments = inputs,
                                              .colorAttachmentCount = colour_attachment_count(plan),
                                              .pColorAttachments = colours},
    };
    return !vkCreateRenderPass(plan->driver->device, &pass, NULL, &pipeline->render_pass);
}

static VkPrimitiveTopology topology_of(const struct plan *plan)
{
    if (plan->stage &
        (VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT))
        return VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    if (plan_has_mode(plan, SpvExecutionModeInputPoints) ||
        (plan->stage == VK_SHADER_STAGE_VERTEX_BIT && plan->partner_count))
        return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    if (plan_has_mode(plan, SpvExecutionModeInputLines))
        return VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    if (plan_has_mode(plan, SpvExecutionModeInputLinesAdjacency))
        return VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY;
    if (plan_has_mode(plan, SpvExecutionModeInputTrianglesAdjacency))
        return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY;
    return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

bool pipeline_create_graphics(struct pipeline *pipeline, const struct plan *plan,
                              VkGraphicsPipelineCreateInfo info)
{
#define STATE(name) VK_STRUCTURE_TYPE_PIPELINE_##name##_STATE_CREATE_INFO
    VkVertexInputAttributeDescription attributes[MAX_LOCATIONS];
    VkPipelineVertexInputStateCreateInfo vertices = {
        STATE(VERTEX_INPUT), .vertexBindingDescriptionCount = attribute_count(plan) != 0,
        .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = 0},
        .pVertexAttributeDescriptions = attributes};
    for (uint32_t i = 0; i < attribute_count(plan); i++)
        if (plan->inputs[i].scalar)
            attributes[vertices.vertexAttributeDescriptionCount++] =
                (VkVertexInputAttributeDescription){i, 0, location_format(&plan->inputs[i]),
                                                    i * LOCATION_BYTES};
    VkPipelineColorBlendAttachmentState colours[MAX_LOCATIONS];
    for (uint32_t i = 0; i < colour_attachment_count(plan); i++)
        colours[i] =
            (VkPipelineColorBlendAttachmentState){.colorWriteMask = plan->outputs[i].components};
    /* The triangle is clockwise. */
    bool faces_front = !plan->launch || drawn_built_in(plan->launch->set, SpvBuiltInFrontFacing);

    info.pVertexInputState = &vertices;
    info.pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
        STATE(INPUT_ASSEMBLY), .topology = topology_of(plan)};
    info.pTessellationState =
        &(VkPipelineTessellationStateCreateInfo){STATE(TESSELLATION), .patchControlPoints = 3};
    info.pViewportState = &(VkPipelineViewportStateCreateInfo){
        STATE(VIEWPORT), .viewportCount = 1, .pViewports = &(VkViewport){0, 0, 1, 1, 0, 1},
        .scissorCount = 1, .pScissors = &(VkRect2D){.extent = {1, 1}}};
    info.pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
        STATE(RASTERIZATION),
        .rasterizerDiscardEnable = plan->stage != VK_SHADER_STAGE_FRAGMENT_BIT,
        .frontFace = faces_front ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1};
    info.pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
        STATE(MULTISAMPLE), .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    info.pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
        STATE(COLOR_BLEND), .attachmentCount = colour_attachment_count(plan),
        .pAttachments = colours};
#undef STATE
    if (!create_render_pass(pipeline, plan))
        return false;
    info.renderPass = pipeline->render_pass;
    return !vkCreateGraphicsPipelines(plan->driver->device, VK_NULL_HANDLE, 1, &info, NULL,
                                      &pipeline->handle);
}
