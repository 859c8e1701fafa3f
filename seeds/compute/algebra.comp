#version 450
// Nested integer expressions at three widths, and every product of vectors and matrices.
// env: vulkan1.2
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint data[16]; int64_t wide[4]; vec4 v[8]; };

void main()
{
    data[4] = (data[0] * data[1] - data[2]) & 0xf0u;
    data[5] = min(data[0], data[1]) + max(data[2], data[3]) * 8u;
    data[6] = uint(abs(int(data[0])) + sign(int(data[1])) - min(int(data[2]), -1));
    data[7] = data[0] % (data[1] | 1u) + data[2] / 16u;
    data[8] = uint(uint16_t(data[0]) * uint16_t(data[1]) >> 3);
    wide[2] = wide[0] * wide[1] + ((wide[0] - wide[1]) & 0xffffffl);

    mat4 square = outerProduct(v[0], v[1]) * v[2].x;
    mat2x3 tall = mat2x3(v[0].xyz, v[1].xyz);
    v[4] = transpose(square) * v[2];
    v[5].xy = (transpose(tall) * tall)[1] - v[3].xyz * tall;
    v[6] = -v[3] * dot(v[0], v[1]);
}
