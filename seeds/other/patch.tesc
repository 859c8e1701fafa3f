#version 450
// A tessellation control shader.
// env: vulkan1.1
layout(vertices = 3) out;

void main()
{
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    barrier();
    if (gl_InvocationID == 0) {
        gl_TessLevelInner[0] = length(gl_out[1].gl_Position.xyz);
        for (int i = 0; i < 3; i++)
            gl_TessLevelOuter[i] = float(i + 1);
    }
}
