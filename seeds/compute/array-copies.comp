#version 450
// Whole arrays that are filled and copied, and a loop whose work nothing reads.
// env: vulkan1.3
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint words[8]; };

uint history[4];
uint spare;

void main()
{
    uint window[4] = uint[4](1u, 1u, 1u, 1u);
    window[words[0] & 3u] = words[1];
    history = window;
    uint steps = 0u;
    for (uint i = 0u; i < 3u; i++)
        steps += i;
    window = uint[4](words[2], 0u, 0u, 0u);
    for (uint j = 0u; j < 4u; j++)
        words[4u + j] = history[j] + window[j];
}
