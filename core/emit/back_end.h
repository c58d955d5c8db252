// What each target's folder provides.
#pragma once

#include "emit/pass_list.h"

namespace slanglens::emit {

struct BackEnd {
    Steps steps;
    /// Of a module that has been through the steps.
    Code (*print)(const Job& job);
};

BackEnd hlslBackEnd();
BackEnd glslBackEnd();
BackEnd spirvBackEnd();
BackEnd metalBackEnd();
BackEnd wgslBackEnd();
BackEnd cudaBackEnd();
BackEnd cppBackEnd();
BackEnd torchBackEnd();

inline BackEnd backEndOf(Target target) {
    switch (target) {
    case Target::Hlsl: return hlslBackEnd();
    case Target::Glsl: return glslBackEnd();
    case Target::Spirv: return spirvBackEnd();
    case Target::Metal: return metalBackEnd();
    case Target::Wgsl: return wgslBackEnd();
    case Target::Cuda: return cudaBackEnd();
    case Target::Cpp: return cppBackEnd();
    case Target::Torch: return torchBackEnd();
    case Target::Interpreter: break;
    }
    throw InternalError(fmt::format("{} has no back end", targetName(target)));
}

}  // namespace slanglens::emit
