// Lists what the host can bind, and gives each parameter its block of cells and its resources.
#pragma once

#include "interp/code.h"
#include "interp/entry.h"

namespace slanglens::interp {

/// Of a Parameter, or of a Global or a Variable.
const ir::Type* valueTypeOf(const ir::Inst* inst);
/// `outer.inner`, or the one that has a name.
std::string joinNames(const std::string& outer, Name inner);

class Parameters {
public:
    Parameters(Code& code, ir::Module& module, Shapes& shapes) : code_(code), module_(module), shapes_(shapes) {}

    /// For a uniform Global or a Parameter. Gives its block.
    uint32_t add(const ir::Inst* parameter, std::vector<Cell> initial = {});
    /// The buffer that has an input of a vertex function for each vertex.
    uint32_t addAttribute(const std::string& name, const ir::Type* type, const ir::Annotations* annotations,
                          SourceRange range);
    uint32_t addResource(Resource::Kind kind, Input input, const Placement& placement = {});

private:
    struct Site {
        uint32_t block;
        size_t cell;
    };

    uint32_t addBlock(Input input, std::vector<Cell> initial = {});
    uint32_t addBuffer(Input input, Input::Kind kind);
    /// For any resource. 0 for one that the engine does not have.
    uint32_t addOpaque(Input input);
    void addParts(const Input& input, Site site);
    void addTensor(const Input& input, Site site);
    Input partOf(const Input& whole, size_t index) const;

    Code& code_;
    ir::Module& module_;
    Shapes& shapes_;
    /// The first tensor in the struct that is being listed.
    uint32_t firstTensor_ = 0;
};

}  // namespace slanglens::interp
