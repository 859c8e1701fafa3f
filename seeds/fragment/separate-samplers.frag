#version 450
// Arrays of textures with separate samplers, and a shadow lookup.
// env: vulkan1.1spv1.4
layout(set = 0, binding = 0) uniform texture2D layers[2];
layout(set = 0, binding = 1) uniform sampler filtered;
layout(set = 1, binding = 0) uniform sampler2DShadow shadow;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

vec4 fetch(texture2D layer, vec2 at) { return texture(sampler2D(layer, filtered), at); }

void main()
{
    colour = textureGather(sampler2D(layers[0], filtered), uv, 1);
    for (int i = 0; i < 2; i++)
        colour += fetch(layers[i], uv * float(i));
    colour *= texture(shadow, vec3(uv, 0.5));
}
