// Random functions and statements. Each draw has a statement of its own, since C++ orders no function's arguments.
#include <fmt/core.h>

#include <array>

#include "tests/random/expressions.h"
#include "tests/random/program.h"

namespace slanglens::random {

namespace {

using Statements = std::vector<Statement>;

struct Parameter {
    Kind kind;
    std::string_view direction;
};

struct Helper {
    std::string name;
    Kind result;
    std::vector<Parameter> parameters;
};

struct Position {
    int depth = 0;
    int loops = 0;
    bool canBreak = false;
};

class Generator {
public:
    explicit Generator(uint64_t seed) : values_(seed) {}

    Program run() {
        Program program;
        program.checksSecondOrder = values_.oneIn(16);
        // Most faults show in a small program, which is checked several times as fast.
        const bool isLarge = values_.oneIn(6);
        for (int count = values_.below(isLarge ? 4 : 3); count > 0; --count) addHelper(program.declarations);
        values_.scope = {{"x", Kind::Array}};
        result_ = Kind::Float;
        program.declarations.push_back({"[Differentiable] float f(float[4] x)", true,
                                        functionBody({}, isLarge ? 4 + values_.below(4) : 2 + values_.below(3))});
        return program;
    }

private:
    std::string freshName(char letter) { return letter + std::to_string(names_++); }

    void addHelper(Statements& declarations) {
        static constexpr std::array<std::string_view, 5> directions{"", "", "", "inout ", "out "};
        static constexpr std::array<std::string_view, 6> attributes{
            "", "", "", "[PreferRecompute] ", "[PreferCheckpoint] ", "[ForceInline] "};
        Helper helper{freshName('h'), values_.anyKind(), {}};
        values_.scope.clear();
        std::vector<Variable> outputs;
        std::string parameters;
        for (int count = 1 + values_.below(4); count > 0; --count) {
            const Parameter parameter{values_.anyKind(), directions[values_.below(directions.size())]};
            const Variable variable{freshName('p'), parameter.kind};
            helper.parameters.push_back(parameter);
            (parameter.direction == "out " ? outputs : values_.scope).push_back(variable);
            parameters += fmt::format("{}{}{} {}", parameters.empty() ? "" : ", ", parameter.direction,
                                      typeName(variable.kind), variable.name);
        }
        Statements start;
        for (const Variable& output : outputs) {
            start.push_back({output.name + " = " + values_.value(output.kind, 1) + ";"});
            start.back().simplest = output.name + " = " + constantOf(output.kind) + ";";
            values_.scope.push_back(output);
        }
        result_ = helper.result;
        Statement function{"", true, functionBody(std::move(start), 1 + values_.below(3))};
        function.text = fmt::format("[Differentiable] {}{} {}({})", attributes[values_.below(attributes.size())],
                                    typeName(helper.result), helper.name, parameters);
        declarations.push_back(std::move(function));
        helpers_.push_back(std::move(helper));
        if (values_.oneIn(4)) addRuled(declarations);
    }

    /// A function whose written backward rule is right.
    void addRuled(Statements& declarations) {
        const std::string name = freshName('r');
        declarations.push_back({fmt::format(
            "[Differentiable] [BackwardDerivative({0}Back)] float {0}(inout float s, float t) {{ s = sin(s) * t; "
            "return t * t; }}\n"
            "[Differentiable] void {0}Back(inout DifferentialPair<float> s, inout DifferentialPair<float> t, float d) "
            "{{ t = diffPair(t.p, 2.0 * t.p * d + sin(s.p) * s.d); s = diffPair(s.p, cos(s.p) * t.p * s.d); }}",
            name)});
        helpers_.push_back({name, Kind::Float, {{Kind::Float, "inout "}, {Kind::Float, ""}}});
    }

    Statements functionBody(Statements body, int length) {
        for (int count = 1 + values_.below(3); count > 0; --count) declare(body, values_.anyKind(), "");
        for (int i = 0; i < length; ++i) addStatement(body, {});
        addReturn(body);
        return body;
    }

    /// The same in every run, and free of variables.
    static std::string constantOf(Kind kind) { return Expressions(0).value(kind, 0); }

    /// A float result depends on most variables in scope, so that little is dead.
    void addReturn(Statements& body) {
        std::string value = values_.value(result_, 1);
        if (result_ == Kind::Float) {
            const std::string sum = freshName('s');
            body.push_back({"float " + sum + " = 0.0;"});
            body.push_back({sum + " += " + value + ";"});
            const std::vector<Variable> all = values_.scope;
            for (const Variable& variable : all) {
                if (variable.kind == Kind::Int || values_.oneIn(4)) continue;
                values_.scope = {variable};
                const char* term = variable.kind == Kind::Shape      ? " += $s.size($k);"
                                   : variable.kind == Kind::Optional ? " += orElse($o, $k);"
                                                                     : " += sin($f + $k * $f);";
                body.push_back({sum + values_.expand(term, 0)});
            }
            values_.scope = all;
            value = sum;
        }
        body.push_back({"return " + value + ";"});
        body.back().simplest = "return " + constantOf(result_) + ";";
    }

    void declare(Statements& body, Kind kind, std::string value) {
        if (value.empty()) value = values_.value(kind, 2);
        values_.scope.push_back({freshName('v'), kind});
        body.push_back({fmt::format("{} {} = {};", typeName(kind), values_.scope.back().name, value)});
    }

    Statement block(std::string head, Position position, Statements body = {}) {
        const size_t outer = values_.scope.size();
        ++position.depth;
        for (int count = 1 + values_.below(3); count > 0; --count) addStatement(body, position);
        values_.scope.resize(outer);
        return {std::move(head), true, std::move(body)};
    }

    void addStatement(Statements& body, Position position) {
        const int choice = values_.below(position.depth < 3 ? 20 : 12);
        if (choice < 5) {
            assign(body);
        } else if (choice < 6) {
            declare(body, values_.anyKind(), "");
        } else if (choice < 8) {
            call(body);
        } else if (choice < 10) {
            update(body);
        } else if (choice < 12) {
            leave(body, position);
        } else if (choice < 15) {
            body.push_back(block(values_.expand("if $b", 1), position));
            if (values_.oneIn(2)) body.push_back(block("else", position));
        } else if (choice < 16) {
            branchMany(body, position);
        } else {
            loop(body, position);
        }
    }

    void assign(Statements& body) {
        const Kind kind = values_.anyKind();
        std::vector<std::string> taken;
        const std::string place = values_.place(kind, taken);
        if (place.empty()) return;
        const std::string value = values_.value(kind, 2);
        // A bounded function keeps values from exploding in loops.
        const char* form = kind == Kind::Int ? "{} = {} % 11;" : kind > Kind::Matrix ? "{} = {};" : "{} = sin({});";
        if (kind == Kind::Float && values_.oneIn(2)) form = values_.oneIn(2) ? "{} += cos({});" : "{} *= cos({});";
        body.push_back({fmt::format(fmt::runtime(form), place, value)});
    }

    void update(Statements& body) {
        struct Form {
            Kind kind;
            const char* pattern;
        };
        static constexpr std::array<Form, 9> forms{{
            // Parts of one variable, written and read by one call.
            {Kind::Array, "{{ int n = $4; mingle({0}[n], {0}[(n + 1) % 4], {0}[$4]); }}"},
            {Kind::Vector, "mingle({0}.z, {0}.x, {0}[$3]);"},
            {Kind::Pack, "mingle({0}.c[$2], {0}.a, {0}.total());"},
            {Kind::Vector, "{0}.zx = sin({0}.xy * $f);"},
            {Kind::Pack, "{0}.stir($f);"},
            {Kind::Matrix, "{0}[$2] = sin($v.xz);"},
            {Kind::Array, "{0}[$4] = {0}[$4] * cos({0}[$4]);"},
            // The side that is not chosen is a NaN.
            {Kind::Float, "{{ float t = sin($f + $k); {0} = select(t > 0.05, log(t) * sqrt(t), t); }}"},
            {Kind::Float, "{{ float t = cos($f + $k); float u = sin(sqrt(t)) * t; if (t > 0.05) {0} = u; }}"},
        }};
        const Form form = forms[values_.below(forms.size())];
        std::vector<std::string> taken;
        const std::string place = values_.place(form.kind, taken);
        if (!place.empty()) body.push_back({values_.expand(fmt::format(fmt::runtime(form.pattern), place), 1)});
    }

    /// An `in` argument may alias any other. Two that are written may not overlap, since the language leaves that open.
    void call(Statements& body) {
        if (helpers_.empty()) return;
        const Helper& helper = helpers_[values_.below(helpers_.size())];
        std::vector<std::string> taken;
        std::string arguments;
        for (const Parameter& parameter : helper.parameters) {
            std::string argument =
                parameter.direction.empty() ? values_.value(parameter.kind, 1) : values_.place(parameter.kind, taken);
            if (argument.empty()) {
                declare(body, parameter.kind, "");
                argument = values_.scope.back().name;
                taken.push_back(argument);
            }
            arguments += (arguments.empty() ? "" : ", ") + argument;
        }
        declare(body, helper.result, helper.name + "(" + arguments + ")");
    }

    void leave(Statements& body, Position position) {
        Statement exit{values_.expand("if $b", 1), true, {}};
        if (values_.oneIn(2)) assign(exit.body);
        const int choice = values_.below(6);
        if (choice < 2 && position.canBreak) {
            exit.body.push_back({"break;"});
        } else if (choice < 4 && position.loops > 0) {
            exit.body.push_back({"continue;"});
        } else if (choice == 4 && !labels_.empty()) {
            exit.body.push_back({"break " + labels_[values_.below(labels_.size())] + ";"});
        } else if (position.depth > 0 && values_.oneIn(2)) {
            addReturn(exit.body);
        }
        if (!exit.body.empty()) body.push_back(std::move(exit));
    }

    void branchMany(Statements& body, Position position) {
        Statement branch{values_.expand("switch ($i % 4)", 1), true, {}};
        position.canBreak = true;
        for (const char* label : {"case 0:", "case 1: case 2:", "default:"}) {
            if (values_.oneIn(4)) continue;
            branch.body.push_back(block(label, position));
            if (!values_.oneIn(5)) branch.body.back().body.push_back({"break;"});
        }
        if (!branch.body.empty()) body.push_back(std::move(branch));
    }

    void loop(Statements& body, Position position) {
        static constexpr std::array<const char*, 9> heads{
            "[MaxIters(3)] for (int {0} = 0; {0} < 3; {0}++)",
            "[MaxIters(4)] for (int {0} = 0; {0} < $i % 5; {0}++)",
            "[MaxIters(4)] for (int {0} = $i % 3; {0} < 4; {0}++)",
            "[MaxIters(3)] for (int {0} = 7; {0} > 0; {0} -= 3)",
            "[MaxIters(3)] for (int {0} = 1; {0} < 8; {0} *= 2)",
            "[MaxIters(3)] for (int {0} = 0; {0} < 3 && $b; {0}++)",
            "[ForceUnroll] for (int {0} = 0; {0} < 2; {0}++)",
            "[MaxIters(3)] while ({0}++ < 3)",
            "[MaxIters(3)] do",
        };
        const size_t form = values_.below(heads.size());
        const std::string counter = freshName('i');
        const bool isLabelled = values_.oneIn(4);
        std::string head = values_.expand(fmt::format(fmt::runtime(heads[form]), counter), 0);
        if (isLabelled) {
            labels_.push_back(freshName('l'));
            head = labels_.back() + ": " + head;
        }
        std::vector<std::string> taken;
        if (const std::string place = values_.place(Kind::Float, taken);
            form < 3 && !place.empty() && values_.oneIn(5)) {
            head.insert(head.size() - 1, ", " + place + " *= 0.75");
        }
        Statement whole{"", true, {}};
        if (form >= 7) whole.body.push_back({"int " + counter + " = 0;"});
        values_.scope.push_back({counter, Kind::Int, false});
        whole.body.push_back(block(head, {position.depth, position.loops + 1, true}));
        values_.scope.pop_back();
        if (form == 8) whole.body.push_back({"while (++" + counter + " < 3);"});
        if (isLabelled) labels_.pop_back();
        body.push_back(form >= 7 ? std::move(whole) : std::move(whole.body.front()));
    }

    Expressions values_;
    std::vector<Helper> helpers_;
    std::vector<std::string> labels_;
    Kind result_ = Kind::Float;
    int names_ = 0;
};

}  // namespace

Program generate(uint64_t seed) { return Generator(seed).run(); }

}  // namespace slanglens::random
