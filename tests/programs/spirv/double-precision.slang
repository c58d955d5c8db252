// The functions of a double keep its precision on every target. The result is the number of the first that does not.
// expect: 0 1
// targets: spirv glsl hlsl
RWStructuredBuffer<int> result;

static int count = 0;
void hold(double value, double wanted) {
    ++count;
    if (!(abs(value - wanted) <= 1e-14l * abs(wanted)) && result[0] == 0) result[0] = count;
}

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    // Nothing is known while compiling.
    double zero = result[0];
    hold(exp(zero + 0.3l), 1.3498588075760032l);
    hold(exp(zero + -20.5l), 1.2501528663867426e-09l);
    hold(exp(zero + 700.0l), 1.0142320547350045e+304l);
    hold(exp2(zero + 10.25l), 1217.7480857627863l);
    hold(exp2(zero + -1030.5l), 6.145956304654e-311l);
    hold(log(zero + 0.999l), -0.0010005003335835344l);
    hold(log(zero + 1e+300l), 690.7755278982137l);
    hold(log(zero + 3e-310l), -712.7027665394861l);
    hold(log2(zero + 7.0l), 2.807354922057604l);
    hold(log10(zero + 12345.0l), 4.091491094267951l);
    hold(sqrt(zero + 2.0l), 1.4142135623730951l);
    hold(sqrt(zero + 1e-311l), 3.1622776601682965e-156l);
    hold(sqrt(zero + 9e+301l), 9.486832980505138e+150l);
    hold(rsqrt(zero + 3.0l), 0.5773502691896258l);
    hold(sin(zero + 1.0l), 0.8414709848078965l);
    hold(sin(zero + -1000.5l), -0.9952739571052135l);
    hold(sin(zero + 3.14159l), 2.65358979335273e-06l);
    hold(cos(zero + 0.5l), 0.8775825618903728l);
    hold(cos(zero + 4.0l), -0.6536436208636119l);
    hold(tan(zero + 1.5l), 14.101419947171719l);
    hold(asin(zero + -0.3l), -0.3046926540153975l);
    hold(acos(zero + 0.9999l), 0.014142253477512098l);
    hold(acos(zero + -0.5l), 2.0943951023931957l);
    hold(atan(zero + 0.5l), 0.4636476090008061l);
    hold(atan(zero + -30.0l), -1.5374753309166493l);
    hold(sinh(zero + 1e-09l), 1e-09l);
    hold(sinh(zero + -2.0l), -3.626860407847019l);
    hold(sinh(zero + 710.0l), 1.1169973830808557e+308l);
    hold(cosh(zero + 0.7l), 1.255169005630943l);
    hold(cosh(zero + 25.0l), 36002449668.69294l);
    hold(tanh(zero + -0.01l), -0.00999966667999946l);
    hold(tanh(zero + 50.0l), 1.0l);
    hold(asinh(zero + -1e-05l), -9.999999999833334e-06l);
    hold(asinh(zero + 1e+200l), 461.2101657793691l);
    hold(acosh(zero + 1.01l), 0.14130376948564866l);
    hold(acosh(zero + 40.0l), 4.381870348040067l);
    hold(atanh(zero + 0.1l), 0.10033534773107558l);
    hold(atanh(zero + -0.95l), -1.8317808230648227l);
    hold(floor(zero + -2.5l), -3.0l);
    hold(floor(zero + 12345678901.75l), 12345678901.0l);
    hold(ceil(zero + 0.25l), 1.0l);
    hold(trunc(zero + -1000000000000000.5l), -1000000000000000.0l);
    hold(round(zero + 2.5l), 2.0l);
    hold(round(zero + -3.5l), -4.0l);
    hold(round(zero + 7.6l), 8.0l);
    hold(pow(zero + 1.7l, 12.3l), 683.1589037433904l);
    hold(atan2(zero + -1.0l, -3.0l), -2.819842099193151l);
    hold(atan2(zero + 2.0l, 0.0l), 1.5707963267948966l);
    hold(fmod(zero + -7.5l, 2.0l), -1.5l);
    hold(exp(double2(zero, 1)).y, 2.718281828459045l);
    result[1] = int(isnan(log(zero - 1)) && isnan(sqrt(zero - 1)) && isinf(log(zero)) && isinf(exp(zero + 1e3l)) &&
                    exp(zero - 1e3l) == 0);
}
