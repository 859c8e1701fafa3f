#version 450
// Discards in a function and in a loop.
// env: vulkan1.1
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

float keep(float coverage)
{
    if (coverage < 0.1)
        discard;
    return coverage;
}

void main()
{
    float coverage = keep(uv.x);
    for (int i = 0; i < 3; coverage = keep(coverage * uv.y))
        if (++i == int(gl_FragCoord.x))
            discard;
    colour = vec4(coverage);
}
