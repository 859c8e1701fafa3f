#version 450
// An array of structs copied out of a uniform block.
// env: vulkan1.1spv1.4
struct Light { vec3 direction; float power; bool on; };
layout(set = 0, binding = 0) uniform Scene { Light lights[3]; };
layout(input_attachment_index = 0, set = 0, binding = 1) uniform subpassInput normals;
layout(location = 0) out vec4 colour;

void main()
{
    vec3 normal = subpassLoad(normals).xyz;
    Light all_lights[3] = lights;
    float sum = 0.0;
    for (int i = 0; i < 3; i++) {
        Light light = all_lights[i];
        if (light.on)
            sum += max(dot(normal, reflect(light.direction, normal)), 0.0) * light.power;
    }
    colour = vec4(sum);
}
