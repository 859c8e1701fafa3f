#version 450
// GLSL.std.450 on floats.
// env: vulkan1.0
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { float data[64]; };

void main()
{
    float x = data[0], whole;
    int exponent;
    data[1] = clamp(fma(x, 2.0, -1.0), 0.0, 1.0) + smoothstep(0.0, 4.0, x);
    data[2] = modf(x * 0.25, whole) - whole / 3.0;
    data[3] = ldexp(frexp(x, exponent), 1) + float(exponent);
    precise float exact = x * x + data[4];
    data[4] = isnan(exact) ? sqrt(abs(x)) : mix(sin(x), pow(2.0, x), 0.5);
}
