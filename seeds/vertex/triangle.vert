#version 450
// A constant table, clip distances and an output block.
// env: vulkan1.1spv1.4
layout(location = 0) out Varyings { vec2 uv; flat int corner; } varyings;
const vec2 corners[3] = vec2[3](vec2(-1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0));

void main()
{
    vec2 corner = corners[gl_VertexIndex % 3];
    varyings.uv = corner * 0.5 + 0.5;
    varyings.corner = gl_VertexIndex & 1;
    gl_Position = vec4(corner, 0.0, 1.0);
    gl_ClipDistance[0] = corner.x - corner.y;
    gl_PointSize = 1.0;
}
