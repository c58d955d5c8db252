// GLSL's names and products, which `#version` and `import glsl;` bring in.
// expect: 4 6 5 11 7 1 0 2.5 0.25 1 3 8
#version 460

RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    mat2 m = mat2(1, 2, 3, 4);
    vec2 column = m * vec2(1);
    vec2 row = vec2(1, 2);
    row *= m;
    result[0] = column.x;
    result[1] = column.y;
    result[2] = row.x;
    result[3] = row.y;
    result[4] = (m * m)[0][0];
    result[5] = float(column == vec2(4, 6));
    result[6] = float(all(lessThan(column, row.xx)));
    result[7] = mix(vec3(2), vec3(3), 0.5).y;
    result[8] = fract(1.25);
    result[9] = mod(-2.0, 3.0);
    result[10] = findMSB(uvec2(8)).x;
    result[11] = outerProduct(vec2(1, 2), vec3(3, 4, 5))[1][1];
}
