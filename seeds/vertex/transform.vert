#version 450
// A plain transform with push constants.
// env: vulkan1.0
layout(push_constant) uniform Camera { mat4 view; vec4 offset; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 turned;

void main()
{
    gl_Position = view * vec4(position + offset.xyz * float(gl_InstanceIndex), 1.0);
    turned = normalize(mat3(view) * normal);
}
