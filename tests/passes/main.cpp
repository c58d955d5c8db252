#include <iostream>

#include "tests/passes/passes.h"

namespace {

using namespace slanglens;

constexpr std::string_view usage = R"(run_passes cases FOLDER
run_passes new FILE.slang PASS TARGET [SETTING...]   prints a new case, with the IR that the pass would get
run_passes round-trip FILE.slang...
run_passes functions
)";

bool run(std::span<const std::string> words) {
    if (words.size() == 2 && words[0] == "cases") return test::runCases(words[1]);
    if (words.size() == 1 && words[0] == "functions") return test::hasEveryFunction();
    if (words.size() >= 2 && words[0] == "round-trip") return test::surviveText(words.subspan(1));
    const std::optional<Target> target = words.size() >= 4 && words[0] == "new" ? parseTarget(words[3]) : std::nullopt;
    if (!target) throw std::runtime_error(std::string(usage));
    const std::string text = test::irBefore(words[1], *target, words[2], test::optionsNamed(words.subspan(4)));
    std::cout << "// before:";
    for (const std::string& word : words.subspan(3)) std::cout << ' ' << word;
    std::cout << '\n' << text << "\n// after:\n";
    return true;
}

}  // namespace

int main(int count, char** arguments) {
    try {
        return run(std::vector<std::string>(arguments + 1, arguments + count)) ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
