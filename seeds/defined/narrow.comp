#version 450
// 8- and 16-bit integers.
// env: vulkan1.2
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint data[64]; };

void main()
{
    int16_t a = int16_t(data[0]);
    uint16_t b = uint16_t(data[1]);
    u8vec2 bytes = u8vec2(data[2], data[3]) + uint8_t(200);
    data[4] = uint(a * int16_t(-3)) ^ uint(b | uint16_t(0x0f0f));
    data[5] = uint(bytes.x & bytes.y) + uint(int8_t(a) >> 2);
    data[6] = a < int16_t(b) ? 1u : 0u;
}
