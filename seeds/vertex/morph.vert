#version 450
// An array of attributes, of which only some are read.
// env: vulkan1.0
layout(location = 0) in vec4 shapes[4];
layout(location = 4) in vec2 weights;
layout(location = 0) out vec3 offset;

void main()
{
    vec4 moved = (shapes[1] - shapes[0]) * weights.x + (shapes[2] - shapes[0]) * weights.y;
    offset = moved.xyz;
    gl_Position = shapes[0] + moved;
}
