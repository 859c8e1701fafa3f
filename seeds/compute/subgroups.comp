#version 450
// Subgroup votes, ballots and arithmetic.
// env: vulkan1.1
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 16) in;
layout(set = 0, binding = 0) buffer Data { uint data[64]; };

void main()
{
    uint value = data[gl_LocalInvocationIndex];
    uint count = subgroupBallotBitCount(subgroupBallot(value > 4u));
    if (subgroupAny(value == 0u))
        value = subgroupInclusiveAdd(value);
    if (subgroupElect())
        count++;
    data[16u + gl_LocalInvocationIndex] = subgroupBroadcastFirst(value) + count;
}
