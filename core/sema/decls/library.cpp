#include "sema/library.h"

#include "sema/decls/declare.h"

namespace slanglens::sema {
namespace {

/// Null unless the module is the library and some of it is still to be read.
LibrarySource* sourceOf(Module& module) {
    Program& program = module.unit.program;
    return &module == program.core() ? program.caches().library : nullptr;
}

LibrarySource::Declare declareIn(Module& module) {
    return [&module](const syntax::ParsedFile& part) { declareFile(module.root, &part); };
}

}  // namespace

void useLibrary(Program& program, LibrarySource& source) { program.caches().library = &source; }

void loadDeclarations(Module& module, Name name) {
    if (LibrarySource* source = sourceOf(module)) source->readDeclarations(name, declareIn(module));
}

void loadExtensions(Module& module, Name target) {
    if (LibrarySource* source = sourceOf(module)) source->readExtensions(target, declareIn(module));
}

void loadWanted(Module& module, const std::function<bool(std::string_view)>& isWanted) {
    if (LibrarySource* source = sourceOf(module)) source->readWanted(isWanted, declareIn(module));
}

void loadEverything(Module& module) {
    LibrarySource* source = sourceOf(module);
    if (source == nullptr) return;
    source->readAll(declareIn(module));
    module.unit.program.caches().library = nullptr;
}

}  // namespace slanglens::sema
