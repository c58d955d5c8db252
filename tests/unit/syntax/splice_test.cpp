// An edit that is spliced into one body must leave a file exactly as a fresh reading does.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>

#include "syntax/body_splice.h"

namespace slanglens::syntax {
namespace {

/// `main.slang`, which may include `a.h`.
class Files final : public IncludeResolver {
public:
    Files(const std::string& mainText, const std::string& headerText)
        : main(sources.addFile("main.slang", mainText)), header(sources.addFile("a.h", headerText)), file(parse()) {}

    FileId findInclude(FileId /*from*/, std::string_view /*path*/, SourceRange /*where*/,
                       Diagnostics& /*sink*/) override {
        return header;
    }

    /// Returns whether the edit was spliced.
    bool replace(FileId id, size_t begin, size_t length, const std::string& inserted) {
        const std::string before = sources.file(id).text();
        const std::string after = std::string(before).replace(begin, length, inserted);
        const bool isSpliced = spliceBody(*file, sources.setText(id, after)).has_value();
        std::unique_ptr<ParsedFile> fresh = parse();
        if (isSpliced) {
            EXPECT_EQ(describe(*file), describe(*fresh)) << before << "\n=>\n" << after;
        } else {
            file = std::move(fresh);
        }
        return isSpliced;
    }

    SourceManager sources;
    FileId main;
    FileId header;
    std::unique_ptr<ParsedFile> file;

private:
    std::unique_ptr<ParsedFile> parse() { return parseFile(sources, main, {{}, LanguageVersion::Legacy, this}); }

    static std::string describe(FileRange range) {
        return fmt::format("{}:{}-{} ", static_cast<int>(range.file), range.begin, range.end);
    }

    std::string describe(const ParsedFile& parsed) const {
        const FileTokens& tokens = *parsed.tokens;
        std::string text;
        for (const Token& token : tokens.all) {
            const WarningPragmas::Rule* rule = tokens.record.warnings.ruleAt(token.range, 1);
            text += fmt::format("{} {}{} {}{}{} {}\n", token.text, describe(token.range), token.indent,
                                +token.startsLine, +token.hasSpaceBefore, +token.isFromMacro, rule != nullptr);
        }
        for (uint32_t index = 0; index < tokens.all.size(); ++index)
            text += describe(sources.resolve({tokens.header, index, index}));
        for (const BodyTokens& body : tokens.bodies) {
            text += fmt::format("\nbody {} {} ", body.begin, body.end);
            for (uint32_t index = 0; index <= body.end - body.begin; ++index)
                text += describe(sources.resolve({body.segment, index, index}));
        }
        for (const Diagnostic& diagnostic : parsed.diagnostics.items()) {
            text += '\n' + diagnostic.message + describe(sources.resolve(diagnostic.range));
            for (const RelatedLocation& related : diagnostic.related) text += describe(sources.resolve(related.range));
        }
        const PreprocessorRecord& record = tokens.record;
        std::vector<std::string> lines;
        lines.reserve(record.uses.size());
        for (const MacroUse& use : record.uses)
            lines.push_back("use " + describe(use.nameRange) + std::to_string(use.macro));
        for (const FileRange range : record.inactive) lines.push_back("inactive " + describe(range));
        for (const MacroDefinition& macro : record.macros)
            lines.push_back(describe(macro.nameRange) + describe(macro.range));
        for (const IncludeRecord& include : record.includes) lines.push_back("include " + describe(include.range));
        std::ranges::sort(lines);
        for (const std::string& line : lines) text += '\n' + line;
        return text;
    }
};

/// Inserts at the `@`.
bool isSpliced(std::string text, const std::string& inserted) {
    const size_t at = text.find('@');
    Files files(text.erase(at, 1), "");
    return files.replace(files.main, at, 0, inserted);
}

TEST(Splice, TakesWhatStaysInsideABody) {
    EXPECT_TRUE(isSpliced("void f() {@}\nvoid g() { a; }", "b;"));
    EXPECT_TRUE(isSpliced("struct S { property int p { get { @return 1; } } }", "if (a) { b. }\n"));
    EXPECT_TRUE(isSpliced("#define N(x) x + 1\nvoid f() { @ }\n#undef N\n#define M 2\nint a = M;", "N(2); M;"));
    EXPECT_TRUE(isSpliced("#define A\nvoid f() {\n#ifdef A\n@\n#else\nb;\n#endif\n}", "#if 0\nc;\n#endif\na;"));
    EXPECT_TRUE(isSpliced("void f() { @ }\n#warning careful\nint int;", "/* a */ b;"));
}

TEST(Splice, LeavesWhatReachesFurther) {
    for (const char* inserted :
         {"{", "}", "} void g() {", "/*", "//", "\"", "\n#define A\n", "\n#if 0\n", "F(", "OPEN"})
        EXPECT_FALSE(isSpliced("#define F(x) x\n#define OPEN {\nvoid f() { @ }\nint a;", inserted)) << inserted;
    EXPECT_FALSE(isSpliced("#define F(x) x\nF(void f() { @ })", "a, b;"));
    EXPECT_FALSE(isSpliced("void f() { @ }\nint a = __LINE__;", "\n"));
    EXPECT_FALSE(isSpliced("void f() {\n@#define A 1\n}\nint a = A;", "//"));
    EXPECT_FALSE(isSpliced("void f() {\n    if (a) {\n}\nvoid g() { @ }", "a;"));
}

TEST(Splice, AgreesWithAFreshReadingOverRandomEdits) {
    const std::string functions =
        "#define ONE 1\n#define TWO (ONE + ONE)\n#define F(x) x\n#define CLOSE }\n"
        "int f() {\n    int a = TWO;\n#if ONE\n    a += F(1);\n#else\n    a--;\n#endif\n    return a;\n}\n"
        "#pragma warning(suppress: 1)\nint g() { return 1; } int h() {\n  if (a) { b; }\n  }  int c;\n"
        "#undef ONE\n#define ONE 2\n#define ONE 3\n#pragma warning(disable: 1)\n"
        "F(void i() { a; })\nstruct S { void j() {} void k() { ONE; LATE; } }\n#define LATE\n";
    const std::string include = "#include \"a.h\"\n";
    const std::vector<std::pair<std::string, std::string>> programs{
        {functions, ""},
        {include + "void m() { ONE; }\n" + include, "#ifndef A\n#define A\n" + functions + "#endif\n"},
        {include + include + "void m() { a; }", functions}};
    const std::vector<std::string> pieces{"",
                                          "",
                                          " ",
                                          "\n",
                                          "\r\n",
                                          "\n    ",
                                          "a",
                                          ";",
                                          "{",
                                          "}",
                                          "{ a; }",
                                          ">>=",
                                          "(",
                                          ")",
                                          ",",
                                          "\"",
                                          "/*",
                                          "*/",
                                          "//",
                                          "\\\n",
                                          "ONE ",
                                          "TWO ",
                                          "F ",
                                          "F(b) ",
                                          "CLOSE ",
                                          "LATE ",
                                          "#",
                                          "R\"(",
                                          "__LINE__ ",
                                          "__FILE__ ",
                                          "\n#if 0\n",
                                          "\n#else\n",
                                          "\n#endif\n",
                                          "\n#ifdef F\nx\n#else\ny\n#endif\n",
                                          "\n#undef F\n"};
    size_t spliced = 0;
    for (unsigned seed = 0; seed < 3000 && !HasFailure(); ++seed) {
        std::mt19937 random(seed);
        const auto& [main, header] = programs[seed % programs.size()];
        Files files(main, header);
        for (int step = 0; step < 8; ++step) {
            const FileId id = header.empty() || random() % 4 == 0 ? files.main : files.header;
            const std::string& text = files.sources.file(id).text();
            // Most edits fall shortly behind a `{`.
            const size_t brace = text.find('{', random() % text.size());
            const size_t at =
                std::min((brace == std::string::npos ? 0 : brace) + random() % (step % 2 == 0 ? 6 : 60), text.size());
            const size_t length = random() % 3 == 0 ? random() % 4 : 0;
            spliced += files.replace(id, at, length, pieces[random() % pieces.size()]) ? 1 : 0;
        }
    }
    EXPECT_GT(spliced, 1000U);
}

}  // namespace
}  // namespace slanglens::syntax
