#version 450
// 64-bit integers.
// env: vulkan1.2
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint data[64]; };

void main()
{
    uint64_t a = packUint2x32(uvec2(data[0], data[1]));
    int64_t b = int64_t(int(data[2]));
    uint64_t mixed = (a * 0x100000001b3ul) ^ uint64_t(b >> 5);
    if (b < 0l)
        mixed = ~mixed / (a | 1ul);
    data[3] = uint(mixed);
    data[4] = uint(mixed >> 32);
}
