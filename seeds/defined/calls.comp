#version 450
// Nested calls with in, out and inout parameters.
// env: vulkan1.0
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint data[64]; };

uint rotate(uint x, uint by) { return (x << by) | (x >> (32u - by)); }

void mix_in(inout uint state, uint word, out uint carry)
{
    state = rotate(uaddCarry(state, word, carry), 7u) * 0x9e3779b1u;
}

void main()
{
    uint state = data[0], carry, carries = 0u;
    for (int i = 1; i < 4; i++) {
        mix_in(state, data[i], carry);
        carries += carry;
    }
    data[4] = state;
    data[5] = rotate(carries, 31u);
}
