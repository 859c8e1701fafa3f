#version 450
// Explicit-LOD samples and a texel buffer.
// env: vulkan1.3
layout(set = 0, binding = 0) uniform sampler2D heights;
layout(set = 0, binding = 1) uniform isamplerBuffer offsets;
layout(location = 0) in vec2 grid;
invariant gl_Position;

float height(vec2 at) { return textureLod(heights, at, 0.0).r; }

void main()
{
    ivec2 offset = texelFetch(offsets, gl_VertexIndex).xy;
    float slope = height(grid + 0.01) - height(grid);
    gl_Position = vec4(grid + vec2(offset), slope > 0.0 ? slope : -slope, 1.0);
}
