#include "server/dap/launch.h"

#include <filesystem>

#include "protocol/uri.h"
#include "server/dap/fields.h"
#include "server/system/files.h"

namespace slanglens::server::dap {
namespace {

/// Those that are left out at the end are zero.
template <size_t Count>
std::optional<std::array<uint32_t, Count>> coordinatesIn(const Json& arguments, const char* key, size_t fewest,
                                                         const char* form) {
    const Json& list = lookup(arguments, key);
    if (list.is_null()) return std::nullopt;
    const auto fits = [](const Json& number) { return number.is_number_unsigned() && number <= INT32_MAX; };
    if (!list.is_array() || list.size() < fewest || list.size() > Count || !std::all_of(list.begin(), list.end(), fits))
        throw Refusal(fmt::format("'{}' must be {}, in whole numbers from 0", key, form));
    std::array<uint32_t, Count> numbers{};
    std::copy(list.begin(), list.end(), numbers.begin());
    return numbers;
}

std::string pathIn(const std::string& written) { return canonicalPath(protocol::pathOfUri(written).value_or(written)); }

void enter(const std::string& folder) {
    std::error_code error;
    std::filesystem::current_path(std::u8string(folder.begin(), folder.end()), error);
    if (error) throw Refusal(fmt::format("cannot enter the folder '{}': {}", folder, error.message()));
    if (canonicalPath(".") != canonicalPath(folder) && std::filesystem::path(folder).is_absolute())
        throw Refusal("a second launch cannot change 'cwd'; start the adapter again");
}

void refuseContradictions(const Launch& launch) {
    const bool runsShader = !launch.entry.empty() || !launch.function.empty() || launch.thread || launch.pixel;
    if (!launch.expression.empty() && runsShader)
        throw Refusal("give either 'expression', or 'entry' with 'thread' or 'pixel'");
    if (launch.expression.empty() && !runsShader)
        throw Refusal("say what to run: 'expression', or 'entry' with 'thread' or 'pixel'");
    if (!launch.entry.empty() && !launch.function.empty()) throw Refusal("give 'entry' or 'function', not both");
    if (launch.thread && launch.pixel) throw Refusal("give 'thread' or 'pixel', not both");
    if (launch.wantsGradient && launch.expression.empty())
        throw Refusal("'grad' needs an 'expression'; a shader's own bwd_diff calls are stepped through without it");
}

}  // namespace

Launch readLaunch(const Json& arguments, FlagReader readFlags) {
    Launch launch;
    if (const auto folder = field<std::string>(arguments, "cwd"); !folder.empty()) enter(folder);
    launch.writtenProgram = field<std::string>(arguments, "program");
    if (launch.writtenProgram.empty()) throw Refusal("'program' must name a Slang file");
    launch.program = pathIn(launch.writtenProgram);
    launch.expression = field<std::string>(arguments, "expression");
    launch.wantsGradient = field<bool>(arguments, "grad");
    const auto rules = field<std::string>(arguments, "rules", "slanglens");
    if (rules != "slanglens" && rules != "slangc") throw Refusal("'rules' must be \"slanglens\" or \"slangc\"");
    launch.usesSlangcRules = rules == "slangc";
    launch.entry = field<std::string>(arguments, "entry");
    launch.function = field<std::string>(arguments, "function");
    if (!lookup(arguments, "position").is_null())
        launch.position = {field<uint32_t>(arguments, "position/line"),
                           field<uint32_t>(arguments, "position/character")};
    launch.thread = coordinatesIn<3>(arguments, "thread", 1, "[x, y, z]");
    launch.pixel = coordinatesIn<2>(arguments, "pixel", 2, "[x, y]");
    launch.stopsOnEntry = field<bool>(arguments, "stopOnEntry");
    launch.neverStops = field<bool>(arguments, "noDebug");
    launch.filters = field<Words>(arguments, "stopOn");
    refuseContradictions(launch);

    Words words = field<Words>(arguments, "editor/args");
    for (std::string& word : field<Words>(arguments, "args")) words.push_back(std::move(word));
    launch.flags = readFlags(std::move(words));
    Frame& frame = launch.flags.frame;
    frame.number = field(arguments, "frame/number", frame.number);
    frame.mouse = field(arguments, "frame/mouse", frame.mouse);
    frame.keys = field<Words>(arguments, "frame/keys");
    launch.isPicture = launch.pixel || launch.flags.hasSize;

    if (const auto root = field<std::string>(arguments, "editor/root"); !root.empty()) launch.root = pathIn(root);
    for (auto& [path, text] : field<decltype(launch.unsaved)>(arguments, "editor/unsaved"))
        launch.unsaved[pathIn(path)] = std::move(text);
    if (!launch.unsaved.contains(launch.program) && !readFile(launch.program, 0)) {
        throw Refusal(fmt::format("cannot read '{}'{}", launch.writtenProgram,
                                  fileStamp(launch.program) == 0 ? ": there is no such file" : ""));
    }
    return launch;
}

}  // namespace slanglens::server::dap
