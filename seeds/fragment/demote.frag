#version 450
// Demotion, termination and derivatives.
// env: vulkan1.3
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    if (uv.x < 0.0)
        demote;
    vec2 slope = vec2(dFdx(uv.y), fwidth(uv.x));
    if (helperInvocationEXT() || slope.x > 4.0)
        discard;
    colour = vec4(slope, gl_FrontFacing ? 1.0 : 0.0, 1.0);
    gl_FragDepth = slope.y;
}
