#version 450
// Bitwise operations, shifts and bit fields.
// env: vulkan1.0
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint data[64]; };

void main()
{
    uint a = data[0], b = data[1];
    data[2] = (a & b) | (~a ^ (b >> 3));
    data[3] = bitfieldInsert(a, b, 4, 9) ^ bitfieldExtract(b, 7, 12);
    data[4] = uint(bitCount(a) + findMSB(b | 1u)) << (b & 15u);
    data[5] = bitfieldReverse(a) & uint(int(b) >> (a & 31u));
}
