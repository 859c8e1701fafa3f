#version 450
// The Vulkan memory model, with scoped atomics.
// env: vulkan1.3
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 2) in;
layout(set = 0, binding = 0) workgroupcoherent buffer Data { uint flag, payload, copy; };

void main()
{
    if (gl_LocalInvocationIndex == 0u) {
        payload = 7u;
        atomicStore(flag, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
    }
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);
    for (int tries = 0; tries < 4; tries++)
        if (atomicCompSwap(flag, 1u, 2u) == 1u)
            copy = payload;
}
