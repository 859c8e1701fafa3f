#version 450
// A loop that indexes a uniform array and vectors.
// env: vulkan1.1
layout(set = 0, binding = 0) uniform Bones { mat4 bones[8]; };
layout(location = 0) in vec4 position;
layout(location = 1) in uvec4 joints;
layout(location = 2) in vec4 weights;

void main()
{
    vec4 moved = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        if (weights[i] == 0.0)
            continue;
        moved += bones[joints[i] & 7u] * position * weights[i];
    }
    gl_Position = moved;
}
