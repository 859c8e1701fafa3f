/* The Vulkan objects of one module. Each function returns whether all of its calls succeeded. */
#pragma once

#include "harnesses/targets/pipelines/plan.h"

struct pipeline {
    VkShaderModule shaders[1 + MAX_PARTNERS];
    VkDescriptorSetLayout set_layouts[MAX_SETS];
    VkPipelineLayout layout;
    VkRenderPass render_pass; /* its attachments are the outputs, and then the inputs, in use */
    VkPipeline handle;
};

/* Even if it fails, the pipeline must be destroyed. See driver_compile for the listing. */
bool pipeline_create(struct pipeline *pipeline, const struct plan *plan, char **listing);
void pipeline_destroy(struct pipeline *pipeline, const struct plan *plan);

/* For graphics, with the stages and the layout of `info`. */
bool pipeline_create_graphics(struct pipeline *pipeline, const struct plan *plan,
                              VkGraphicsPipelineCreateInfo info);
