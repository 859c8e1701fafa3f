#version 450
// Matrix products, in both layouts.
// env: vulkan1.1
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { mat3 a; layout(row_major) mat3x2 b; vec4 result; };

void main()
{
    mat3 square = a * transpose(a) + outerProduct(a[0], result.xyz);
    vec2 projected = b * square[1];
    result = vec4(projected, determinant(square), dot(square[2], vec3(0.5)));
    a = inverse(square * 2.0);
}
