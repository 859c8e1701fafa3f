#version 310 es
// Relaxed precision through calls and selects.
// env: vulkan1.0
precision mediump float;
precision mediump int;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int mode;
layout(location = 0) out vec4 colour;

float shade(float x, highp float gain) { return x * gain + 0.25; }

void main()
{
    float level = 0.0;
    for (int i = 0; i < 2; i++)
        level += (mode & 1) == i ? shade(uv.x, 2.0) : uv.y;
    colour = vec4(level, -level, float(mode | 2), 1.0);
}
