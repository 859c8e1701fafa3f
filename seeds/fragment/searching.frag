#version 450
// Returns from inside two loops, and calls a function that only discards.
// env: vulkan1.1
layout(set = 0, binding = 0, std430) readonly buffer Table { uint words[8]; };
layout(location = 0) out uvec4 found;

void reject()
{
    discard;
}

uint find_pair(uint mask)
{
    for (uint i = 0u; i < 4u; i++) {
        for (uint j = 4u; j < 8u; j++)
            if (((words[i] ^ words[j]) & mask) == 0u)
                return i * 8u + j;
        if ((words[i] & 7u) == 0u)
            return i;
    }
    return 99u;
}

void main()
{
    if ((words[0] & 15u) == 15u) {
        reject();
        return;
    }
    found = uvec4(find_pair(1u), find_pair(3u), find_pair(15u), find_pair(255u));
}
