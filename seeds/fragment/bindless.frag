#version 450
// Non-uniform indices into a runtime array of descriptors.
// env: vulkan1.2
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 0) uniform sampler2D textures[];
layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint material;
layout(location = 0) out vec4 colour;

void main()
{
    uint index = material > 8u ? 0u : material + 1u;
    colour = texture(textures[nonuniformEXT(index)], uv.yx);
}
