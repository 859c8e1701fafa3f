#version 450
// Samples with a bias, an offset and gradients.
// env: vulkan1.0
layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    colour = texture(albedo, uv, 0.5) * textureOffset(albedo, uv, ivec2(1, -1));
    if (colour.a < 0.5)
        colour += textureGrad(albedo, uv, vec2(0.1), vec2(0.2));
}
