#version 450
// 16- and 64-bit floats, and 16-bit storage.
// env: vulkan1.2
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { f16vec2 halves[4]; double total; };

void main()
{
    f16vec2 scaled = halves[0] * 1.5hf - halves[1].yx;
    for (int i = 0; i < 3; i++)
        total = total * 0.5lf + double(halves[i].x);
    halves[3] = max(scaled, f16vec2(total));
}
