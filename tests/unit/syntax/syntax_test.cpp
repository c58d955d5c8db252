// The preprocessor's output, the shapes of trees, recovery from half-typed code, and the limits.
#include <gtest/gtest.h>

#include <map>
#include <string>

#include "syntax/file_tokens.h"

namespace slanglens::syntax {
namespace {

class Parsed final : public IncludeResolver {
public:
    explicit Parsed(const std::string& text, std::map<std::string, std::string> headers = {}) {
        for (auto& [path, content] : headers) headers_[path] = sources.addFile(path, content);
        file = parseFile(sources, sources.addFile("main.slang", text), {{}, LanguageVersion::Legacy, this});
    }

    FileId findInclude(FileId /*from*/, std::string_view path, SourceRange /*where*/, Diagnostics& /*sink*/) override {
        return headers_.at(std::string(path));
    }

    std::string tokens() const {
        std::string text;
        for (const Token& token : file->tokens->all) text += token.text.str() + (token.joinsNext ? "" : " ");
        return text.substr(0, text.find_last_not_of(' ') + 1);
    }

    /// Of the header and all bodies.
    std::string codes() {
        Diagnostics all = file->diagnostics;
        for (uint32_t index = 0; index < file->tokens->bodies.size(); ++index)
            parseBody(*file, {nullptr, index}, {}, arena, all);
        std::string text;
        for (const Diagnostic& diagnostic : all.items())
            text += (text.empty() ? "" : " ") + std::string(diagnostic.kind->code);
        return text;
    }

    SourceManager sources;
    Arena arena;
    std::unique_ptr<ParsedFile> file;

private:
    std::map<std::string, FileId> headers_;
};

std::string repeat(const std::string& text, size_t count) {
    std::string result;
    while (count-- != 0) result += text;
    return result;
}

std::string shapeOf(const Expr& expr) {
    if (expr.kind == ExprKind::Literal) return expr.value.toString();
    if (expr.operands.empty()) return expr.name.str();
    const std::map<ExprKind, std::string> names{{ExprKind::Generic, "generic"}, {ExprKind::Call, "call"},
                                                {ExprKind::Cast, "cast"},       {ExprKind::Index, "index"},
                                                {ExprKind::Conditional, "?"},   {ExprKind::PointerType, "pointer"}};
    if (expr.kind == ExprKind::Parenthesized) return shapeOf(*expr.operands[0]);
    std::string text = "(" + (names.contains(expr.kind) ? names.at(expr.kind) : expr.name.str());
    for (const Expr* operand : expr.operands) text += " " + shapeOf(*operand);
    return text + ")";
}

std::string shapeOf(std::string_view text) {
    Arena arena;
    Diagnostics diagnostics;
    const std::string shape = shapeOf(*parseExpression(text, arena, diagnostics));
    return diagnostics.hasErrors() ? "error" : shape;
}

const Decl* findIn(const Decl& parent, std::string_view name) {
    for (const Decl* member : parent.members) {
        if (member->name == name) return member;
        if (const Decl* found = findIn(*member, name)) return found;
    }
    return nullptr;
}

TEST(Preprocessor, ExpandsByTheRulesOfC) {
    EXPECT_EQ(Parsed("#define A A + B\n#define B A\nA").tokens(), "A + A");
    EXPECT_EQ(Parsed("#define CAT(a, b) a##b\n#define X 1\n#define TWO(a, b) CAT(a, b)\nCAT(X, 2) TWO(X, 2) CAT(, y)")
                  .tokens(),
              "X2 12 y");
    EXPECT_EQ(Parsed("#define S(x) #x\nS(a  + \"b\")").tokens(), R"("a + \"b\"")");
    EXPECT_EQ(Parsed("#define V(f, ...) f(__VA_ARGS__)\nV(g, 1, (2, 3)) V(h)").tokens(), "g ( 1 , ( 2 , 3 ) ) h ( )");
    EXPECT_EQ(Parsed("#define F(x) x\n#define G F\nG(1) F + F\n(2)").tokens(), "1 F + 2");
    EXPECT_EQ(Parsed("#define F(x) int x;\nF(\n#if 0\na\n#else\nb\n#endif\n)").codes(), "E15103 E15103");
    EXPECT_EQ(Parsed("\n__LINE__\n#line 40\n__LINE__").tokens(), "2 40");
}

TEST(Preprocessor, ChoosesBranches) {
    EXPECT_EQ(Parsed("#define N 2\n#if N > 2\na\n#elif defined(N) && !defined M\nb\n#else\nc\n#endif").tokens(), "b");
    Parsed skipped("#if 0\n#if 1/0\ndon't\n#endif\n#bogus\n#elif 1 || 0\nint a;\n#endif");
    EXPECT_EQ(skipped.tokens(), "int a ;");
    EXPECT_EQ(skipped.codes(), "");
    EXPECT_EQ(skipped.file->tokens->record.inactive.size(), 1U);
}

TEST(Preprocessor, ReadsIncludesOnce) {
    const std::string twice = "#include \"a.h\"\n#include <a.h>\n";
    EXPECT_EQ(Parsed(twice, {{"a.h", "#pragma once\nint a;"}}).tokens(), "int a ;");
    EXPECT_EQ(Parsed(twice, {{"a.h", "#ifndef A\n#define A\n#include \"a.h\"\nint a;\n#endif"}}).tokens(), "int a ;");
    EXPECT_EQ(Parsed("#include \"a.h\"", {{"a.h", "#include \"a.h\""}}).codes(), "E15302");
}

TEST(Lexer, ReadsFilesAsPeopleSaveThem) {
    for (const char* text : {"\xEF\xBB\xBF#define N 1\r\nint a = N;\r\n", "// caf\xE9\nint\ta = 1;",
                             "#define N \\\r\n 1\rint a = N;", "in\\\nt a = /* \xFF */ 1; // \\\n x"}) {
        Parsed parsed(text);
        EXPECT_EQ(parsed.tokens(), "int a = 1 ;") << text;
        EXPECT_EQ(parsed.codes(), "") << text;
    }
    EXPECT_EQ(Parsed(std::string("\xFF\xFEi\0n\0t\0", 8)).codes(), "L1001");
    EXPECT_EQ(Parsed(std::string("i\0n\0t\0", 6)).codes(), "L1001");
}

TEST(Parser, GivesLiteralsTheirTypes) {
    const auto literal = [](std::string_view text) {
        Arena arena;
        Diagnostics diagnostics;
        const Expr* expr = parseExpression(text, arena, diagnostics);
        return (expr->kind == ExprKind::Prefix ? expr->operands[0] : expr)->value;
    };
    EXPECT_EQ(literal("2147483648").kind, ScalarKind::Int64);
    EXPECT_EQ(literal("-2147483648").kind, ScalarKind::Int32);
    EXPECT_EQ(literal("0xFFFFFFFF").kind, ScalarKind::UInt32);
    EXPECT_EQ(literal("1ull").kind, ScalarKind::UInt64);
    EXPECT_EQ(literal("0xC.8p0h"), Scalar::ofReal(ScalarKind::Half, 12.5));
    EXPECT_EQ(literal("'\\u{41}'").payload, 65);
    EXPECT_EQ(literal("16777217.000000000000001f").real(), 16777218.0);
}

TEST(Parser, TellsGenericsAndCastsFromOperators) {
    EXPECT_EQ(shapeOf("a + b * c == d && e << f"), "(&& (== (+ a (* b c)) d) (<< e f))");
    EXPECT_EQ(shapeOf("a = b ? c : d >>= 1"), "(= a (? b c (>>= d 1)))");
    EXPECT_EQ(shapeOf("f<A<B, 2>>(x)"), "(call (generic f (generic A B 2)) x)");
    EXPECT_EQ(shapeOf("a < b && c > (d)"), "(&& (< a b) (> c d))");
    EXPECT_EQ(shapeOf("f(a < b, c > d)"), "(call f (< a b) (> c d))");
    EXPECT_EQ(shapeOf("a < b >> 1"), "(< a (>> b 1))");
    EXPECT_EQ(shapeOf("(float)-x"), "(cast float (- x))");
    EXPECT_EQ(shapeOf("(a)-x"), "(- a x)");
    EXPECT_EQ(shapeOf("(T*)p"), "(cast (pointer T) p)");
    EXPECT_EQ(shapeOf("1.xxx"), "(xxx 1)");
}

TEST(Parser, FollowsHints) {
    Parsed parsed("void f() { (T)-x; }");
    Diagnostics diagnostics;
    const ParseHint hint{1, true};
    EXPECT_EQ(shapeOf(*parseBody(*parsed.file, {}, {&hint, 1}, parsed.arena, diagnostics)->statements[0]->expr),
              "(cast T (- x))");
}

TEST(Parser, ReservesNoWords) {
    EXPECT_EQ(Parsed("void f(float sample) { float line = sample; out[0] = in.x; module = line; triangle t; }").codes(),
              "");
}

TEST(Parser, KeepsWhatFollowsHalfTypedCode) {
    for (const std::string broken :
         {"struct S : ", "extension<T : ", "interface I { associatedtype ", "func f(x: ", "let v = foo<",
          "[BackwardDerivativeOf(", "bwd_diff(", "property p : float { get", "enum E { A = ", "import ", "#if ",
          "#ifdef NOT_YET_CLOSED", "#include ", "#include \"", "\"open", "case ", "(x) => ", "void f(",
          "void f() {\n    if (x) {\n        x."}) {
        Parsed parsed("int before;\n" + broken + "\nfloat after(float x) { return x; }\n");
        EXPECT_NE(findIn(*parsed.file->root, "before"), nullptr) << broken;
        const Decl* after = findIn(*parsed.file->root, "after");
        EXPECT_TRUE(after != nullptr && after->body != nullptr) << broken;
        EXPECT_NE(parsed.codes(), "") << broken;
        EXPECT_NE(Parsed(broken).codes(), "") << broken;
    }
}

TEST(Parser, KeepsTheFunctionsBehindAnUnclosedBrace) {
    const std::string rest = "int g()\n{\n    return 1;\n}\n\nint last()\n{\n    return 2;\n}\n";
    const std::string open = "void f()\n{\n    if (a) {\n    b();\n}\n";
    const std::string flat = "void flat()\n{\nif (a)\n{\nb();\n}\n}\n";
    for (const std::string& text :
         {open + rest, "void f() {\n" + rest, "namespace n {\n" + open + rest + "}\n", flat + open + rest}) {
        Parsed parsed(text);
        EXPECT_NE(findIn(*parsed.file->root, "g"), nullptr) << text;
        EXPECT_NE(findIn(*parsed.file->root, "last"), nullptr) << text;
        EXPECT_EQ(parsed.codes(), "E20001") << text;
    }
}

TEST(Parser, KeepsTheStatementsBehindASurplusBrace) {
    for (const std::string text :
         {"int f()\n{\n    a();\n    }\n    if (b) { c(); }\n    return 1;\n}\nint last() { return 2; }",
          "struct S {\n    int f() {\n        }\n        return 1;\n    }\n    int last;\n}"}) {
        Parsed parsed(text);
        EXPECT_EQ(parsed.file->root->members.size(), text.starts_with("struct") ? 1U : 2U) << text;
        EXPECT_NE(findIn(*parsed.file->root, "last"), nullptr) << text;
        EXPECT_EQ(parsed.codes(), "E20001") << text;
    }
}

TEST(Parser, ReportsOneSlipOnce) {
    EXPECT_EQ(Parsed("void f() {\n    x.\n    float y = 1;\n}").codes(), "E20001");
    EXPECT_EQ(Parsed("void f() {\n    g(1,\n    return;\n}").codes(), "E20002");
    EXPECT_EQ(Parsed("struct S {\n    void f() {\n        if (a) {\n    }\n    int x;\n}\nint y;").codes(), "E20001");
}

TEST(Parser, ShowsWhereAMissingSemicolonBelongs) {
    const Parsed parsed("static int a = 12\n\nstatic int b;");
    ASSERT_EQ(parsed.file->diagnostics.size(), 1U);
    const Diagnostic& error = parsed.file->diagnostics.items()[0];
    EXPECT_EQ(parsed.sources.text(error.range), "static");
    ASSERT_EQ(error.related.size(), 1U);
    EXPECT_EQ(parsed.sources.text(error.related[0].range), "12");
}

TEST(Limits, EndWithOneError) {
    const size_t many = 100'000;
    std::string doubling = "#define M0 x\n";
    for (int level = 1; level <= 40; ++level) doubling += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
    for (const std::string& text :
         {"int a = " + repeat("(", many), "int a = 1" + repeat("+1", many) + ";", "void f()" + repeat("{", many),
          "int a = " + repeat("- ", many), "A" + repeat("<A", many), repeat("namespace a {", many),
          "void f() {" + repeat("if (a) b; else ", many) + "b; }", "int a" + repeat("[1]", many),
          "#if " + repeat("(", many), "#define F(x) x\n" + repeat("F(", 1000) + repeat(")", 1000), doubling + "M40"}) {
        EXPECT_EQ(Parsed(text).codes(), "L0002") << text.substr(0, 30);
    }
}

}  // namespace
}  // namespace slanglens::syntax
