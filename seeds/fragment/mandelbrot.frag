#version 450
// A float loop with a break.
// env: vulkan1.2
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    vec2 z = vec2(0.0);
    int round = 0;
    while (true) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + uv;
        if (dot(z, z) > 4.0 || ++round == 12)
            break;
    }
    colour = vec4(vec3(round) / 12.0, 1.0);
}
